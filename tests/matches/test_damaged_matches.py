"""A match that cannot be rebuilt is called off, and gives back all that it holds."""

from dataclasses import replace

import pytest
from pydantic_core import to_json

from bot.app.offline import audit
from bot.arena.rules.actions import Choose, Forfeit
from bot.arena.rules.state import Phase
from bot.games.backgammon.rules import state as backgammon
from bot.live.delivery import Undelivered
from bot.matches import repo as match_repo
from bot.matches.presenter import DAMAGED
from bot.matches.storage import Unreadable
from tests.arena.rules.scripted_fight import PASS
from tests.games.backgammon.test_service import begin as begin_backgammon
from tests.matches.test_backlog import Closed
from tests.service_harness import DAY, MINUTE, SERVER, FakePresenter

BEYOND_REPAIR = [
    ["matches SET state = '{', opening = '{'"],
    ["matches SET state = ''", "match_log SET action = 'junk'"],
    ["matches SET state = '{}', version = 99"],
    ["matches SET seed = 'junk'"],
    ["matches SET game = 'junk'"],
    ["rulesets SET source = ''"],
    ["matches SET state = REPLACE(state, 'broad_sword', 'junk'), opening = '{'"],
]


async def damage(arena, *changes):
    async with arena.store.transaction(SERVER) as tx:
        for change in changes or BEYOND_REPAIR[0]:
            await tx.run(f"UPDATE {change}")
    arena.restart()


async def record(arena, ref):
    row = await match_repo.get(arena.store.reader, ref)
    return row.game, row.seed, row.opening, row.state, await match_repo.log(arena.store.reader, ref.id)


def notices(arena):
    return [shown.view for shown in arena.presenter.shown if shown.game == DAMAGED]


@pytest.mark.parametrize("changes", BEYOND_REPAIR, ids=str)
async def test_fighters_fees_and_bets_come_back_and_the_rows_are_kept(arena, database, caplog, changes):
    await arena.create_up_to(3)
    await arena.make_experienced(3)
    ref = await arena.agree()
    await arena.bet(ref, 3, 0, 25)
    await arena.edit(3, draws=0)
    await arena.ready(1, 2)
    assert await arena.balances(1, 2, 3) == [90, 90, 75]
    await damage(arena, *changes)
    found = await record(arena, ref)

    await arena.run_for(10 * MINUTE)
    assert await arena.balances(1, 2, 3) == [100, 100, 100]
    assert [await arena.fight_of(member) for member in (1, 2)] == [None, None]
    assert await record(arena, ref) == found
    [notice] = notices(arena)
    assert "called off, and any fees and bets are returned" in notice
    assert [str(ref.id) in line.getMessage() for line in caplog.records] == [True]
    findings = await audit(database)
    assert (findings.problems, str(ref.id) in findings.summary) == ([], True)


async def test_a_guild_gets_back_the_fee_that_it_paid(arena):
    await arena.make_experienced(1)
    guild = await arena.found_guild(1, treasury=50)
    await arena.open_night()
    await arena.begin()
    before = await arena.balance_of(guild)
    await damage(arena)
    await arena.run_for(2 * MINUTE)
    assert (before, await arena.balance_of(guild)) == (40, 50)


async def test_a_click_has_it_called_off_without_waiting_for_the_deadline(arena):
    ref = await arena.begin()
    await damage(arena, f"matches SET state = '{{', opening = '{{', deadline = {arena.now + DAY}")
    with pytest.raises(Unreadable, match="called off"):
        await arena.act(ref, Choose(1, PASS))
    await arena.wait(5)
    assert await arena.balances(1, 2) == [100, 100]
    await arena.begin()


async def test_it_stays_called_off_when_its_rows_are_mended(arena):
    ref = await arena.begin()
    await damage(arena, "matches SET state = 'x' || state, opening = 'x' || opening")
    await arena.run_for(2 * MINUTE)
    await damage(arena, "matches SET state = SUBSTR(state, 2), opening = SUBSTR(opening, 2)")
    with pytest.raises(Unreadable):
        await arena.act(ref, Forfeit(2))
    assert await arena.balances(1, 2) == [100, 100]


async def test_a_notice_that_was_never_shown_is_shown_after_a_restart(arena):
    await arena.begin()
    await damage(arena)
    arena.presenter = Closed(Undelivered())
    await arena.wait(MINUTE)
    arena.presenter = FakePresenter()
    arena.restart()
    timers = arena.services.match_timers
    await timers.redraw(await timers.restart_turns(lambda _: True, MINUTE), lambda: arena.presenter)
    for _ in range(3):
        await arena.wait(MINUTE)
    assert (len(notices(arena)), await arena.balances(1, 2)) == (1, [100, 100])


async def test_a_finished_match_keeps_its_result(arena):
    ref = await arena.begin()
    await arena.give_up(ref, 1, 2)
    settled = await arena.balances(1, 2)
    await damage(arena)
    with pytest.raises(Unreadable, match="result stands"):
        await arena.view(ref)
    await arena.run_for(10 * MINUTE)
    assert (await arena.balances(1, 2), notices(arena)) == (settled, [])


async def test_a_state_that_reads_but_cannot_be_played_is_rebuilt_from_its_log(arena):
    ref = await arena.begin()
    await damage(arena, "matches SET state = REPLACE(state, 'broad_sword', 'junk')")
    for seconds in (MINUTE, 5):
        await arena.wait(seconds)
    await arena.rounds(ref, 1, {1: PASS, 2: PASS})
    assert (arena.last.view.phase, arena.last.view.round) == (Phase.FIGHTING, 2)


@pytest.mark.usefixtures("no_pictures")
async def test_a_tournament_has_the_match_fought_again(arena, database):
    await arena.create_up_to(4)
    await arena.configure(rings=2)
    await arena.call_tournament(1, 2, 3, 4, fee_per_match=True)
    await arena.run_for(5 * MINUTE)
    first, paid = await arena.ready(1, 4), await arena.balances(1, 4)
    await damage(arena, f"matches SET state = '{{', opening = '{{' WHERE id = {first.id}")
    await arena.run_for(80)
    assert await arena.fight_of(1) == await arena.fight_of(4) not in (None, first)
    assert await arena.balances(1, 4) == paid
    assert (await audit(database)).problems == []


@pytest.mark.usefixtures("no_pictures")
async def test_the_audit_reports_a_replay_that_fails_without_a_message(arena, database):
    ref = await begin_backgammon(arena, 1, 2)
    table = (await arena.services.matches.snapshot(ref)).view
    no_dice_to_reroll = replace(table, phase=backgammon.Phase.MOVING, may_reroll=True, roll=None)
    reroll = backgammon.Action("reroll", table.seats[no_dice_to_reroll.decider].player)
    async with arena.store.transaction(SERVER) as tx:
        await tx.run("UPDATE matches SET opening = ?", to_json(no_dice_to_reroll).decode())
        await tx.run("UPDATE match_log SET action = ?", to_json(reroll).decode())
    assert (await audit(database)).problems == [f"Match {ref.id}: it cannot be read or replayed (AssertionError)."]
