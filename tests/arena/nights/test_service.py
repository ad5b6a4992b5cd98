"""A night that runs itself: the fight list, the rings and the report."""

import pytest

from bot.arena.nights.rules import NightPhase
from bot.arena.nights.service import NoNight
from bot.arena.rules.actions import Forfeit, Ready
from bot.arena.rules.state import EndingKind, Phase, Terms
from bot.arena.venues.outbox import NoticeType
from bot.core.errors import Refusal
from tests.service_harness import CHANNEL, HOST, HOUR, MINUTE, SERVER, START

pytestmark = pytest.mark.usefixtures("top_dice")
OPENS, ENDS = START + HOUR, START + 4 * HOUR


@pytest.fixture
async def gathering(arena):
    await arena.create_up_to(8)
    await arena.schedule_night()
    await arena.wait(45 * MINUTE)


@pytest.fixture
async def night(arena, gathering):
    await arena.wait(OPENS - arena.now)


async def seek(arena, *members, at_once=True):
    for member in members:
        await arena.services.nights.seek(SERVER, member, at_once=at_once)
    await arena.wait(0)


def board(arena):
    """As last posted: the members in each ring, and those waiting by fight number."""
    fights = arena.publisher.boards[-1].fights
    return {ring: one.members for ring, one in fights.rings.items()}, {
        one.number: one.members for one in fights.waiting
    }


async def test_without_a_night_there_is_no_list(arena):
    with pytest.raises(NoNight):
        await seek(arena, 1)
    assert await arena.services.nights.report(SERVER) is None


async def test_the_role_is_pinged_once_at_the_call_for_fights(arena, gathering):
    await arena.configure(ping_role=42)
    await arena.run_for(OPENS - arena.now - 1)
    assert (arena.publisher.boards[-1].phase, arena.publisher.notices) == (NightPhase.GATHERING, [])
    await arena.run_for(10 * MINUTE)
    assert [(one.kind, one.role_id) for one in arena.publisher.notices] == [(NoticeType.CALL_FOR_FIGHTS, 42)]


async def test_a_pair_entered_before_the_call_goes_after_those_of_its_first_minute(arena, gathering):
    await arena.configure(rings=1)
    await seek(arena, 1, 2)
    await arena.run_for(OPENS - arena.now)
    assert board(arena) == ({}, {})
    await arena.run_for(59)
    await seek(arena, 3, 4)
    await arena.run_for(1)
    await seek(arena, 5, 6)
    assert board(arena) == ({1: [3, 4]}, {2: [1, 2], 3: [5, 6]})


async def test_fights_fill_the_rings_in_order_and_the_next_pair_is_pinged_once(arena, night):
    await arena.configure(rings=2)
    await seek(arena, *range(1, 9))
    assert board(arena) == ({1: [1, 2], 2: [3, 4]}, {3: [5, 6], 4: [7, 8]})
    await arena.act(await arena.ready(3, 4), Forfeit(4))
    await arena.wait(0)
    assert board(arena) == ({1: [1, 2], 2: [5, 6]}, {4: [7, 8]})
    assert arena.publisher.notices_of(NoticeType.UP_NEXT) == [
        ("Fight 3, Fighter 5 vs Fighter 6, is next. Stay close.", (5, 6)),
        ("Fight 4, Fighter 7 vs Fighter 8, is next. Stay close.", (7, 8)),
    ]


async def test_an_accepted_challenge_joins_the_list_with_its_terms_and_frees_the_pair_meanwhile(arena, night):
    await arena.configure(rings=1)
    await seek(arena, 3, 4)
    ref = await arena.challenge(1, 2, Terms(classic=True))
    await arena.accept(ref, 2)
    ending = (await arena.view(ref)).ending
    assert (ending.how, ending.number, await arena.fight_of(1)) == (EndingKind.LISTED, 2, None)
    for attempt in (seek(arena, 1), arena.challenge(5, 2)):
        with pytest.raises(Refusal, match="only once"):
            await attempt
    await arena.wait(180)
    called = await arena.view(await arena.fight_of(1))
    assert (called.terms, called.competition.label) == (Terms(classic=True), "Fight 2")


async def test_those_who_look_are_paired_after_a_minute_with_the_nearest_in_points(arena, night):
    for member, points in {1: 4, 2: 14, 3: 6, 4: 105}.items():
        await arena.edit(member, rank_points=points)
    await seek(arena, 1, 2, 3, 4, at_once=False)
    await arena.run_for(59)
    assert board(arena) == ({}, {})
    await arena.run_for(1)
    assert board(arena) == ({1: [1, 3]}, {})
    assert [one.contender.member for one in arena.publisher.boards[-1].fights.seekers] == [2, 4]


async def test_a_new_opponent_comes_before_a_rematch(arena, gathering):
    await arena.win_by_forfeit(1, 2)
    await arena.wait(OPENS - arena.now)
    await seek(arena, 2, 3, at_once=False)
    await seek(arena, 1)
    assert board(arena) == ({1: [3, 1]}, {})


async def test_a_no_show_costs_nothing_and_the_one_who_came_rejoins_at_the_end(arena, night):
    await arena.configure(rings=1)
    await seek(arena, 1, 2, 3, 4, 5, 6)
    await arena.act(await arena.fight_of(1), Ready(1))
    await arena.run_for(180)
    await seek(arena, 1, 7)
    assert board(arena) == ({1: [3, 4]}, {3: [5, 6], 4: [1, 7]})
    assert (await arena.balances(1, 2), arena.publisher.boards[-1].fights.no_shows) == ([100, 100], 1)


async def test_leaving_the_list_tells_the_other_and_only_then_may_a_fighter_retire(arena, gathering):
    await seek(arena, 1, 2)
    fighter = await arena.fighter(1)
    with pytest.raises(Refusal, match="on tonight's list"):
        await arena.services.fighters.retire(SERVER, 1, fighter.id)
    await arena.services.nights.leave(SERVER, 1)
    await arena.services.fighters.retire(SERVER, 1, fighter.id)
    await arena.wait(0)
    assert arena.publisher.notices_of(NoticeType.DROPPED) == [
        ("Fighter 1 vs Fighter 2 is off, since Fighter 1 has left the list.", (2,))
    ]
    with pytest.raises(Refusal, match="not looking"):
        await arena.services.nights.leave(SERVER, 2)


async def test_the_call_ends_sparring_with_the_computer_and_an_unanswered_challenge(arena, night):
    await arena.services.duels.spar(SERVER, CHANNEL, 1, "warrior", Terms(), arena.presenter)
    refs = [arena.last.ref, await arena.challenge(2, None)]
    await seek(arena, 1, 2)
    reasons = [(await arena.view(ref)).ending.reason for ref in refs]
    assert reasons == ["Fighter 1 was called to the ring.", "Fighter 2 was called to the ring."]
    assert await arena.fight_of(1) == await arena.fight_of(2) is not None


async def test_a_pair_held_up_by_another_fight_keeps_its_place_while_others_go_ahead(arena, night):
    await arena.services.nights.seek(SERVER, 1, at_once=False)
    sparring = await arena.begin(1, 8, Terms(ranked=False))
    await seek(arena, 2, 3, 4)
    assert board(arena) == ({1: [3, 4]}, {1: [1, 2]})
    await arena.act(sparring, Forfeit(8))
    await arena.run_for(10)
    assert board(arena) == ({1: [3, 4], 2: [1, 2]}, {})


async def test_a_pair_that_has_drifted_apart_in_rank_is_dropped_with_the_reason(arena, gathering):
    await seek(arena, 1, 2)
    await arena.edit(2, rank_points=30)
    await arena.wait(OPENS + MINUTE - arena.now)
    [(text, pings)] = arena.publisher.notices_of(NoticeType.DROPPED)
    assert (board(arena), pings) == (({}, {}), (1, 2))
    assert text.startswith("Fight 1, Fighter 1 vs Fighter 2, is off. Apprentice and Master")


async def test_after_a_draw_both_rest_but_another_fighter_may_go_on(arena, night):
    await arena.both_fall(await arena.begin(), 1, 2)
    for member in (1, 2):
        with pytest.raises(Refusal, match="went down tonight"):
            await seek(arena, member)
    await arena.create(1, "Reserve")
    await seek(arena, 1, 3)
    assert board(arena) == ({1: [1, 3]}, {})


async def test_no_fight_starts_in_the_last_half_hour_unless_a_host_says_so(arena, night):
    await arena.configure(rings=1)
    await arena.wait(ENDS - 31 * MINUTE - arena.now)
    await seek(arena, 1, 2, 3, 4, 5, 6)
    await arena.run_for(3 * MINUTE)
    assert (arena.publisher.boards[-1].phase, board(arena)) == (NightPhase.LAST_CALL, ({}, {2: [3, 4], 3: [5, 6]}))
    for attempt in (seek(arena, 7), arena.challenge(7, 8)):
        with pytest.raises(Refusal, match="ends in 28 min"):
            await attempt
    await arena.services.night_host.call_next(HOST, 3)
    await arena.wait(0)
    assert board(arena) == ({1: [5, 6]}, {2: [3, 4]})
    await arena.services.night_host.set_conditions(HOST, None, {"late_fights": True})
    await arena.run_for(3 * MINUTE)
    assert board(arena) == ({1: [3, 4]}, {})


async def test_at_the_close_the_rings_play_on_and_the_report_follows_the_last(arena, night):
    await arena.configure(rings=1)
    ref = await arena.begin()
    await seek(arena, 3, 4)
    await arena.services.night_host.close(HOST)
    await arena.wait(0)
    assert (arena.publisher.boards[-1].phase, board(arena), arena.publisher.reports) == (
        NightPhase.CLOSING,
        ({1: [1, 2]}, {}),
        [],
    )
    await arena.knock_out(ref, 1, 2)
    await arena.run_for(HOUR)
    [report] = arena.publisher.reports
    assert (arena.publisher.boards[-1].phase, len(report.fights), report.dropped) == (NightPhase.OVER, 1, 1)


async def test_the_report_has_results_promotions_the_biggest_upset_and_the_gold(arena, night):
    await arena.edit(2, rank_points=3)
    await arena.edit(3, rank_points=12)
    await arena.make_experienced(7, 8)
    await arena.found_guild(1, treasury=20)
    ref = await arena.agree(1, 2)
    await arena.bet(ref, 7, 0, 10)
    await arena.bet(ref, 8, 1, 30)
    await arena.knock_out(await arena.ready(1, 2), 1, 2)
    arena.restart()
    await arena.knock_out(await arena.begin(3, 1), 1, 3)
    await arena.both_fall(await arena.begin(4, 5), 4, 5)
    await seek(arena, 6, 7)
    await arena.run_for(180)
    await arena.wait(ENDS - arena.now)
    [report] = arena.publisher.reports
    results = [(one.winner.name[-1], one.loser.name[-1], one.drawn) for one in report.fights]
    assert results == [("1", "2", False), ("1", "3", False), ("4", "5", True)]
    assert report.table[0][1:] == ("Fighter 1", 2, 0, 0, 8)
    assert report.promotions == [("Fighter 1", "Journeyman")]
    assert (report.upset.loser.name, report.upset.deficit) == ("Fighter 3", 8)
    assert report.gold == {"fee": 60, "purse": 200, "tithe": 50, "stake": 40, "winnings": 40}
    assert (report.no_shows, report.dropped, report.is_final) == (1, 0, True)
    assert await arena.services.nights.report(SERVER) == report


async def test_a_restart_loses_neither_the_list_nor_the_window_for_bets(arena, night):
    await arena.configure(rings=1)
    await seek(arena, 1, 2, 3, 4)
    ref = await arena.fight_of(1)
    for member in (1, 2):
        await arena.act(ref, Ready(member))
    arena.now += 10 * MINUTE
    arena.restart()
    await arena.services.match_timers.restart_turns(lambda _: True, 10 * MINUTE)
    await arena.run_for(29)
    assert ((await arena.view(ref)).phase, board(arena)) == (Phase.BETTING, ({1: [1, 2]}, {2: [3, 4]}))
    assert [one.kind for one in arena.publisher.notices] == [NoticeType.CALL_FOR_FIGHTS, NoticeType.UP_NEXT]
