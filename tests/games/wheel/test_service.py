import json

import pytest

from bot.app.offline import audit
from bot.core.errors import Refusal
from bot.games.wheel.rules import Action, Ending, Member, WheelState, read_amount, read_forfeits
from bot.live.delivery import Placement
from bot.matches.archive.export import write
from tests.matches.verifying import verify, verify_file
from tests.service_harness import CHANNEL, DAY, SERVER

ADA = Member(1234567, "Ada")
TALLY = WheelState(ADA, ("Pie", "Song", "Ice"), minimum=1, days=90)


async def act(arena, type_, **details):
    await arena.services.matches.act(arena.last.ref, 0, Action(type_, ADA, **details), arena.presenter)


async def test_a_wheel_keeps_its_closing_day_and_a_channel_holds_ten(arena):
    for _ in range(10):
        await arena.services.wheels.open(SERVER, CHANNEL, TALLY, arena.presenter)
    with pytest.raises(Refusal, match="10 open wheels"):
        await arena.services.wheels.open(SERVER, CHANNEL, TALLY, arena.presenter)
    await arena.wait(89 * DAY)
    await act(arena, "pledge", amount=5)
    await act(arena, "repost")
    arena.restart()
    await arena.services.match_timers.restart_turns(lambda _: True, away=600)
    await arena.services.wheels.open(SERVER, Placement(71), TALLY, arena.presenter)
    assert sorted(one.view.total for one in await arena.services.wheels.open_in(SERVER, 70)) == [0] * 9 + [5]
    await arena.wait(DAY)
    assert arena.last.view.ending is Ending.LAPSED
    assert await arena.services.wheels.open_in(SERVER, 70) == []


async def test_a_spin_is_one_die_with_a_side_for_each_forfeit(arena, database):
    await arena.services.wheels.open(SERVER, CHANNEL, TALLY, arena.presenter)
    for forfeit in range(3):
        await act(arena, "pledge", forfeit=forfeit, amount=10 + forfeit)
    await act(arena, "volunteer")
    await act(arena, "spin")
    export = await arena.export(arena.last.ref)
    [die], [spun] = export.dice, export.events
    assert (verify(export).fault, die.sides, spun["owed"]) == (None, 3, [{"name": "Ada", "amount": 9 + die.face}])
    assert (await audit(database)).problems == []
    forged = json.loads(write(export))
    forged["events"][0]["forfeits"].append("Slime")
    assert verify_file(json.dumps(forged).encode()).fault == "die 0 is a d3, where the game rolls a d4"


@pytest.mark.parametrize(
    ("typed", "forfeits"),
    [
        (" Pie ,Sing  a song,, \u200b,", ("Pie", "Sing a song")),
        ("Sing, loudly; Dance", ("Sing, loudly", "Dance")),
        ("Run 1,000 m, Hop 5,10 push-ups", ("Run 1,000 m", "Hop 5", "10 push-ups")),
        ("Pie\nSong", ("Pie", "Song")),
        ("歌う、踊る", ("歌う", "踊る")),
    ],
)
def test_forfeits_are_read_as_typed(typed, forfeits):
    assert read_forfeits(typed) == forfeits


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Pie", "I count 1"),
        (";".join("abcdefghijklm"), "I count 13"),
        ("Pie, PIE", "twice"),
        ("a," + "b" * 81, "2 has 81"),
    ],
)
def test_forfeits_that_make_no_wheel(typed, words):
    with pytest.raises(Refusal, match=words):
        read_forfeits(typed)


def test_amounts_are_read_as_people_write_them():
    typed = {"20": 20, " $20.00": 20, "20 €": 20, "1,500": 1500, "1 500 GP": 1500, "２０": 20, "0": 0}
    assert {text: read_amount(text, "gp") for text in typed} == typed
    assert read_amount("100", "0") == read_amount("100", "1") == 100
    assert read_amount("R$ 7", "R$") == 7


@pytest.mark.parametrize("typed", ["", "2.50", "1.500", "1.000", "2,5", "-3", "1e3", "²", "5$5", "1000001", "lots"])
def test_a_doubtful_amount_is_refused(typed):
    with pytest.raises(Refusal, match="whole number"):
        read_amount(typed, "")
