"""Tournaments from the first entry to the prizes."""

from dataclasses import replace

import pytest

from bot.app.offline import audit
from bot.arena.rules.actions import Forfeit, Ready, Unranked, Withdraw
from bot.arena.rules.state import Terms
from bot.arena.tournaments.brackets import Format, Verdict
from bot.arena.tournaments.rules import Stage
from bot.arena.venues.outbox import NoticeType
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import PASS, SOURCE
from tests.service_harness import HOST, HOUR, MINUTE, SERVER

pytestmark = pytest.mark.usefixtures("top_dice", "no_pictures")


@pytest.fixture
def scripted_rules(standard_rules):
    source = SOURCE + '\n[specs.laurel]\nname = "Laurel"\ntrophy = true\nheal = "d6"\n'
    standard_rules.source = source


@pytest.fixture
async def tournaments(arena):
    await arena.create_up_to(5)
    return arena.services.tournaments


async def start(arena, size, **options):
    """Members are seeded in their order, unless they differ in rank."""
    await arena.call_tournament(*range(1, size + 1), **options)
    await arena.wait(5 * MINUTE)


async def beat(arena, winner, loser):
    await arena.knock_out(await arena.ready(winner, loser), winner, loser)
    await arena.wait(0)


def state(arena):
    return arena.publisher.boards[-1].state


def verdicts(arena):
    return [tie.verdict for tie in state(arena).bracket.ties]


async def test_an_elimination_of_five_with_a_restart_pays_70_and_30_and_a_power(arena, tournaments, database):
    await start(arena, 5)
    cup = arena.publisher.boards[-1]
    assert [(ring.label, ring.names) for ring in cup.rings] == [
        ("Quarter-final", ("Fighter 4", "Fighter 5")),
        ("Semi-final", ("Fighter 2", "Fighter 3")),
    ]
    assert await arena.balance_of(cup.id) == 100
    await beat(arena, 5, 4)
    await arena.knock_out(await arena.ready(2, 3), 2, 3)
    arena.restart()
    await arena.wait(0)
    await beat(arena, 5, 1)
    await beat(arena, 5, 2)
    winner = await arena.fighter(5)
    assert (await arena.balances(1, 2, 3, 4, 5), await arena.balance_of(cup.id)) == ([80, 110, 80, 80, 150], 0)
    assert (winner.wins, winner.rank_points, winner.build.trophy) == (3, 12, "laurel")
    assert arena.publisher.notices_of(NoticeType.TOURNAMENT_OVER) == [
        ("Fighter 5 wins Winter Cup and 70 gp, and has Laurel until the next tournament.", ())
    ]
    assert (await arena.services.standings.hall_of_fame(SERVER)).tournaments == [state(arena)]
    assert (await audit(database, arena.randomness.face)).problems == []
    await arena.call_tournament(1, 2, 3)
    assert (await arena.fighter(5)).build.trophy == "laurel"
    await arena.wait(5 * MINUTE)
    assert (await arena.fighter(5)).build.trophy == ""


async def test_a_round_robin_with_a_draw_and_no_rest_on_a_night(arena, tournaments):
    await arena.open_night()
    await start(arena, 3, format_=Format.ROUND_ROBIN, power="None")
    await beat(arena, 3, 2)
    await beat(arena, 3, 1)
    await arena.both_fall(await arena.ready(1, 2), 1, 2)
    await arena.wait(0)
    assert (state(arena).prizes, await arena.balances(1, 2, 3)) == ([(2, 42), (0, 18)], [98, 80, 122])
    assert ((await arena.fighter(2)).resting_night_id, (await arena.fighter(3)).build.trophy) == (None, "")


async def test_seeds_go_by_rank_points_then_rating_then_entry(arena, tournaments):
    await arena.win_by_forfeit(3, 1)
    await arena.edit(5, rank_points=1)
    await start(arena, 5)
    assert [entry.member for entry in state(arena).entries] == [5, 3, 2, 4, 1]


async def test_check_in_pings_the_entrants_and_refunds_those_who_miss_it(arena, tournaments):
    await arena.call_tournament(1, 2, 3, 4, minutes=60)
    await tournaments.join(SERVER, 4)
    await arena.run_for(50 * MINUTE)
    assert arena.publisher.notices_of(NoticeType.CHECK_IN) == [
        ("Winter Cup starts in 10 min. Check in to keep your place.", (1, 2, 3, 4))
    ]
    for member in (1, 1, 2, 5):
        await tournaments.join(SERVER, member)
    await arena.run_for(10 * MINUTE)
    assert [entry.member for entry in state(arena).entries] == [1, 2, 5]
    assert await arena.balances(1, 2, 3, 4, 5) == [80, 80, 100, 100, 80]


async def test_with_too_few_it_is_off_and_refunded(arena, tournaments):
    await start(arena, 2)
    assert arena.publisher.notices_of(NoticeType.TOURNAMENT_OVER) == [
        ("Winter Cup is off, and every fee is returned. It needs 3 fighters, and 2 checked in.", ())
    ]
    assert await arena.balances(1, 2) == [100, 100]


@pytest.mark.parametrize("awake", [0, 55])
async def test_a_check_in_that_the_bot_missed_is_held_again(arena, tournaments, awake):
    await arena.call_tournament(1, 2, 3, minutes=60)
    await arena.run_for(awake * MINUTE)
    arena.restart()
    await arena.wait(2 * HOUR)
    assert (state(arena).stage, state(arena).starts_at) == (Stage.CHECK_IN, arena.now + 10 * MINUTE)


async def test_a_host_can_bring_the_check_in_and_the_start_forward(arena, tournaments):
    await arena.call_tournament(1, 2, 3, minutes=600)
    await tournaments.start_early(HOST)
    await arena.wait(0)
    with pytest.raises(Refusal, match="0 checked in"):
        await tournaments.start_early(HOST)
    for member in (1, 2, 3):
        await tournaments.join(SERVER, member)
    await tournaments.start_early(HOST)
    await arena.wait(0)
    assert state(arena).stage is Stage.RUNNING
    for attempt in (tournaments.start_early(HOST), tournaments.join(SERVER, 4)):
        with pytest.raises(Refusal, match="already started"):
            await attempt


async def test_what_is_refused_before_the_start(arena, tournaments):
    for fee in (19, 201):
        with pytest.raises(Refusal, match="20 to 200"):
            await arena.call_tournament(fee=fee)
    await arena.call_tournament(1)
    await arena.set_balance(2, 19)
    await arena.services.moderation.warn(HOST, 3, 1)
    for attempt, reason in [
        (arena.call_tournament(), "one tournament at a time"),
        (tournaments.join(SERVER, 2), "cannot be borrowed"),
        (tournaments.join(SERVER, 3), "barred"),
        (tournaments.join(SERVER, 4, tournament_id=1), "is over"),
        (arena.services.fighters.retire(SERVER, 1, (await arena.fighter(1)).id), "is entered in"),
    ]:
        with pytest.raises(Refusal, match=reason):
            await attempt
    assert (await tournaments.leave(SERVER, 1)).entries == []
    assert await arena.balances(1, 2, 3) == [100, 19, 100]


async def test_a_fee_per_match_is_paid_for_each_tie_that_is_fought(arena, tournaments):
    await start(arena, 4, fee=30, fee_per_match=True)
    assert await arena.balances(1, 2, 3, 4) == [70] * 4
    await arena.act(await arena.fight_of(4), Withdraw(4))
    await arena.both_fall(await arena.ready(2, 3), 2, 3)
    await arena.wait(0)
    assert await arena.balances(1, 2, 3, 4) == [100, 70, 70, 100]
    await beat(arena, 2, 3)
    await beat(arena, 1, 2)
    assert verdicts(arena) == [Verdict.WALKOVER, Verdict.FOUGHT, Verdict.FOUGHT]
    assert await arena.balances(1, 2, 3, 4) == [154, 76, 70, 100]


async def test_one_who_cannot_pay_for_a_match_gives_a_walkover(arena, tournaments):
    await start(arena, 3, fee=60, fee_per_match=True)
    await beat(arena, 2, 3)
    assert (verdicts(arena)[-1], await arena.balances(1, 2, 3)) == (Verdict.WALKOVER, [220, 40, 40])


async def test_walkovers_give_no_record_no_second_prize_and_no_power(arena, tournaments):
    await start(arena, 3)
    for _ in range(2):
        await arena.act(await arena.fight_of(3), Ready(3))
        await arena.run_for(180)
    winner = await arena.fighter(3)
    assert verdicts(arena) == [Verdict.BYE, Verdict.WALKOVER, Verdict.WALKOVER]
    assert (winner.gold, winner.wins, winner.build.trophy) == (140, 0, "")


async def test_draws_are_fought_again_until_the_third_goes_to_the_higher_seed(arena, tournaments):
    await start(arena, 3)
    unranked = []
    for _ in range(3):
        await arena.both_fall(await arena.ready(2, 3), 2, 3)
        unranked.append(arena.last.view.unranked)
        await arena.wait(0)
    assert (unranked, verdicts(arena)[1]) == ([None, None, Unranked.MET_TOO_OFTEN], Verdict.BY_SEED)
    assert (arena.publisher.boards[-1].rings[0].names, await arena.balances(2, 3)) == (
        ("Fighter 1", "Fighter 2"),
        [80, 80],
    )


async def test_a_match_beyond_the_rank_gap_is_levelled_and_earns_no_points(arena, tournaments):
    await arena.edit(1, rank_points=30, build=replace((await arena.fighter(1)).build, extra_hp=30))
    await start(arena, 4)
    view = await arena.view(await arena.fight_of(1))
    assert (view.unranked, [figure.hp for figure in view.fighters]) == (Unranked.RANKS_APART, [35, 35])
    await beat(arena, 4, 1)
    assert ((await arena.fighter(4)).rank_points, state(arena).bracket.ties[0].winner) == (0, 3)


@pytest.mark.parametrize(
    ("format_", "size", "minutes"),
    [(Format.ELIMINATION, 4, 3), (Format.ELIMINATION, 16, 6), (Format.ROUND_ROBIN, 5, 15)],
)
async def test_when_all_are_idle_it_ends_by_itself_with_every_fee_returned(arena, format_, size, minutes):
    await arena.create_up_to(size)
    await start(arena, size, format_=format_)
    await arena.run_for(minutes * MINUTE)
    assert state(arena).called_off == "Nobody was left to win it."
    assert await arena.balances(*range(1, size + 1)) == [100] * size


async def test_a_pair_that_goes_idle_after_ready_is_out(arena, tournaments):
    await start(arena, 3)
    await arena.ready(2, 3)
    await arena.run_for(3 * MINUTE)
    assert verdicts(arena) == [Verdict.BYE, Verdict.NOBODY, Verdict.WALKOVER]


@pytest.mark.parametrize(("finishes", "verdict"), [(True, None), (False, Verdict.WALKOVER)])
async def test_a_fighter_in_another_fight_is_waited_for_ten_minutes(arena, tournaments, finishes, verdict):
    await arena.call_tournament(1, 2, 3)
    await arena.wait(5 * MINUTE - 1)
    sparring = await arena.begin(3, 4, Terms(ranked=False, roleplay_pace=True))
    await arena.run_for(2 * MINUTE)
    await arena.rounds(sparring, 1, {3: PASS, 4: PASS})
    await arena.run_for(8 * MINUTE)
    assert (verdicts(arena)[1], state(arena).rings) == (None, {})
    if finishes:
        await arena.act(sparring, Forfeit(4))
    await arena.run_for(1)
    assert (verdicts(arena)[1], len(state(arena).rings)) == (verdict, 1)


async def test_leaving_or_a_bar_gives_walkovers_and_the_fee_stays_in_the_pot(arena, tournaments):
    await start(arena, 5, format_=Format.ROUND_ROBIN)
    with pytest.raises(Refusal, match="in a ring"):
        await tournaments.leave(SERVER, 2)
    await tournaments.leave(SERVER, 1)
    with pytest.raises(Refusal, match="no matches to come"):
        await tournaments.leave(SERVER, 1)
    for member in (2, 3, 4):
        await arena.services.moderation.warn(HOST, member, 1)
    await beat(arena, 5, 2)
    await beat(arena, 3, 4)
    assert await arena.balances(1, 2, 3, 4, 5) == [80, 80, 110, 80, 150]


async def test_a_nights_fight_waits_until_its_fighter_is_out_of_the_tournament(arena, tournaments):
    await arena.open_night()
    await start(arena, 3)
    assert await arena.agree(1, 4) is None
    await tournaments.leave(SERVER, 1)
    await arena.wait(0)
    assert (await arena.view(await arena.fight_of(1))).competition.label == "Fight 1"


async def test_a_match_that_a_host_cancels_is_fought_again(arena, tournaments):
    await start(arena, 3, fee_per_match=True)
    first = await arena.ready(2, 3)
    await arena.services.moderation.cancel(HOST, await arena.fighter(2))
    await arena.wait(0)
    assert await arena.fight_of(2) not in (first, None)
    assert await arena.balances(2, 3) == [80, 80]


@pytest.mark.parametrize("per_match", [False, True])
async def test_cancelling_returns_every_fee_and_stake_but_a_beaten_host_cannot(arena, tournaments, per_match):
    await arena.make_experienced(5)
    await start(arena, 4, fee_per_match=per_match)
    await beat(arena, 1, 4)
    await arena.bet(await arena.fight_of(2), 5, 0, 50)
    await arena.ready(2, 3)
    with pytest.raises(Refusal, match="another host"):
        await tournaments.cancel(replace(HOST, id=4))
    await tournaments.cancel(HOST)
    await arena.wait(0)
    assert (await arena.balances(1, 2, 3, 4, 5), await arena.fight_of(2)) == ([100] * 5, None)
    assert state(arena).called_off == "A host cancelled Winter Cup: for a reason"
