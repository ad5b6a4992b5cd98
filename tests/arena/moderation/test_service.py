"""What a host can do, and the log that it leaves."""

from dataclasses import replace

import pytest

from bot.app.offline import audit
from bot.arena.moderation.rules import Host
from bot.arena.rules.state import Terms
from bot.core.errors import Refusal
from tests.service_harness import CHANNEL, DAY, HOST, SERVER


@pytest.fixture
async def host(arena):
    """Of a night with members 1 and 2 in its one ring, and fights 2 to 4 waiting."""
    await arena.create_up_to(8)
    await arena.configure(rings=1)
    await arena.open_night()
    for member in range(1, 9):
        await arena.services.nights.seek(SERVER, member, at_once=True)
    await arena.wait(0)
    return arena.services.night_host


@pytest.fixture
def moderation(arena):
    return arena.services.moderation


async def waiting(arena):
    await arena.wait(0)
    return [pairing.number for pairing in arena.publisher.boards[-1].fights.waiting]


async def logged(arena, member=0):
    """Oldest first."""
    acts = (await arena.services.moderation.log(SERVER, member, 0)).items
    assert {(act.host_id, act.why) for act in acts} == {(HOST.id, HOST.reason)}
    return [act.what for act in reversed(acts)]


async def test_a_host_reorders_the_list_and_calls_a_fight_past_the_full_rings(arena, host):
    await host.move(HOST, 4, 1)
    await host.move(HOST, 2, 99)
    assert await waiting(arena) == [4, 3, 2]
    await host.call_next(HOST, None)
    assert (await waiting(arena), arena.publisher.boards[-1].rings[1].label) == ([3, 2], "Fight 4")
    with pytest.raises(Refusal, match=r"Fight 1 is not waiting on the list\. These are: 3, 2"):
        await host.move(HOST, 1, 1)
    with pytest.raises(Refusal, match="already open"):
        await host.open(HOST, CHANNEL)
    assert await logged(arena) == [
        "opened the night",
        "moved fight 4 to place 1 on the list",
        "moved fight 2 to place 3 on the list",
        "called fight 4, Fighter 7 vs Fighter 8",
    ]


async def test_conditions_are_for_one_fight_or_all_that_are_still_to_be_called(arena, host):
    await host.set_conditions(HOST, None, {"no_specs": True})
    await host.set_conditions(HOST, 2, {"classic": True, "start_at_melee": True})
    for number in (2, 3):
        await host.call_next(HOST, number)
    await arena.wait(0)
    terms = [(await arena.view(await arena.fight_of(member))).terms for member in (1, 3, 5)]
    assert terms == [Terms(), Terms(no_specs=True, classic=True, start_at_melee=True), Terms(no_specs=True)]
    assert (await logged(arena))[1:3] == [
        "ruled for tonight: no specs",
        "ruled for fight 2: classic, start at melee",
    ]
    for number, changes, reason in [(None, {}, "at least one"), (4, {"late_fights": True}, "whole night")]:
        with pytest.raises(Refusal, match=reason):
            await host.set_conditions(HOST, number, changes)


async def test_cancelling_refunds_a_fight_or_takes_a_pair_off_the_list(arena, host, moderation):
    ref = await arena.ready(1, 2)
    for member in (2, 5):
        await moderation.cancel(HOST, await arena.fighter(member))
    assert (await waiting(arena), await arena.balances(1, 2)) == ([4], [100, 100])
    shown = [match for match in arena.presenter.shown if match.ref == ref][-1]
    assert shown.view.ending.reason == "A host cancelled it: for a reason"
    assert (await logged(arena))[1:] == ["cancelled Fighter 1 vs Fighter 2", "took Fighter 5 vs Fighter 6 off the list"]
    with pytest.raises(Refusal, match="in no fight"):
        await moderation.cancel(HOST, await arena.fighter(1))


async def test_a_host_cannot_cancel_a_fight_that_they_are_in_or_have_gold_on(arena, moderation):
    await arena.create_up_to(3)
    await arena.make_experienced(3)
    await arena.bet(await arena.agree(), 3, 0, 5)
    await arena.ready(1, 2)
    for member in (2, 3):
        with pytest.raises(Refusal, match="another host"):
            await moderation.cancel(replace(HOST, id=member), await arena.fighter(1))


async def test_moderation_needs_a_reason(arena, moderation):
    silent, fighter = Host(SERVER, 99, "  "), await arena.fighter(1)
    for attempt in (
        moderation.cancel(silent, fighter),
        moderation.warn(silent, 1, None),
        moderation.adjust(silent, fighter, 1, 0),
        arena.services.tournaments.cancel(silent),
    ):
        with pytest.raises(Refusal, match="Give a reason"):
            await attempt


async def test_a_bar_takes_a_member_off_the_list_and_can_be_lifted(arena, host, moderation):
    await moderation.warn(HOST, 3, None)
    assert await waiting(arena) == [2, 3, 4]
    await moderation.warn(HOST, 3, 2)
    assert await waiting(arena) == [3, 4]
    with pytest.raises(Refusal, match="barred the owner of Fighter 3 for up to 2 days"):
        await arena.services.nights.seek(SERVER, 3, at_once=False)
    await moderation.warn(HOST, 3, 0)
    await arena.services.nights.seek(SERVER, 3, at_once=False)
    with pytest.raises(Refusal, match="not barred"):
        await moderation.warn(HOST, 3, 0)
    assert await logged(arena, 3) == ["warned", "gave a 2-day bar to", "lifted the bar on"]


async def test_a_bar_covers_every_fighter_but_not_sparring_and_runs_out(arena, moderation):
    ref = await arena.challenge(1, None)
    await moderation.warn(HOST, 1, 1)
    await arena.create(1, "Twin")
    for attempt in (arena.accept(ref, 2), arena.challenge(1, None), arena.challenge(2, 1)):
        with pytest.raises(Refusal, match="barred"):
            await attempt
    await arena.give_up(await arena.begin(terms=Terms(ranked=False)), 1, 2)
    await arena.wait(DAY)
    assert (await arena.view(await arena.begin())).ranked


async def test_a_correction_takes_back_spent_points_and_passes_the_audit(arena, moderation, database):
    fighter = await arena.fighter(1)
    await moderation.adjust(HOST, fighter, 15, 6)
    await arena.services.fighters.spend_points(SERVER, 1, fighter.id, 5, 0)
    await moderation.adjust(HOST, fighter, -115, -4)
    fighter = await arena.fighter(1)
    assert (fighter.balance, fighter.rank_points, fighter.build.extra_hp, fighter.build.unspent_points) == (0, 2, 2, 0)
    for gold, points in [(-1, 0), (0, -3)]:
        with pytest.raises(Refusal, match="has only 0 gp and 2 rank points"):
            await moderation.adjust(HOST, fighter, gold, points)
    assert await logged(arena) == ["corrected Fighter 1: +15 gp, +6 points", "corrected Fighter 1: -115 gp, -4 points"]
    assert (await audit(database)).problems == []
    await arena.begin()
    with pytest.raises(Refusal, match="is in a fight"):
        await moderation.adjust(HOST, fighter, 1, 0)
