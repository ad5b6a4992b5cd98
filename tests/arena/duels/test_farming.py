"""What friends can get by arranging their fights. Each test is one attempt, and asserts all that it yields."""

import pytest

from bot.arena.rules.actions import Forfeit, Pose
from bot.arena.rules.state import Terms
from bot.arena.tournaments.brackets import Format
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import PASS
from tests.service_harness import DAY, HOST, HOUR, MINUTE, SERVER

pytestmark = pytest.mark.usefixtures("top_dice", "no_pictures")
WINDOW = 20 * HOUR


async def wealth(arena, *members):
    """Of all their fighters, less debts."""
    owned = [await arena.services.fighters.owned_by(SERVER, member) for member in members]
    return sum(fighter.balance for fighters in owned for fighter in fighters)


async def start_over(arena, member):
    await arena.services.fighters.retire(SERVER, member, (await arena.fighter(member)).id)
    await arena.create(member)


async def night_of(arena, *fights):
    await arena.open_night()
    for winner, loser in fights:
        await arena.win_by_forfeit(winner, loser)
    await arena.services.night_host.close(HOST)
    await arena.wait(0)


async def holder(arena):
    reign = await arena.services.standings.holder(SERVER)
    return reign and reign.name


@pytest.mark.parametrize(("rounds", "gain"), [(1, -20), (2, 60)])
async def test_forfeits_pay_for_two_fights_in_20_hours_and_early_ones_cost(arena, rounds, gain):
    for winner in (1, 2, 1, 2):
        await arena.win_by_forfeit(winner, 3 - winner, rounds)
    assert await wealth(arena, 1, 2) == 200 + gain


async def test_passing_to_the_last_round_pays_no_more_than_a_forfeit(arena):
    await arena.rounds(await arena.begin(), 50, {1: PASS, 2: PASS})
    assert await wealth(arena, 1, 2) == 230


async def test_two_purses_need_the_dice_to_fell_both_equally_and_stop_at_two_fights(arena):
    for _ in range(3):
        await arena.both_fall(await arena.begin(), 1, 2)
    assert await wealth(arena, 1, 2) == 360


async def test_new_fighters_bring_no_more_ranked_fights_and_no_gold_after_the_third(arena):
    for _ in range(4):
        await arena.win_by_forfeit(1, 2, rounds=2)
        await start_over(arena, 2)
    assert await arena.balances(1, 2) == [180, 0]


async def test_a_penniless_loser_adds_only_the_fees_and_cannot_shed_the_debt(arena):
    await arena.set_balance(2, 0)
    for _ in range(3):
        await arena.win_by_forfeit(1, 2, rounds=2)
    await start_over(arena, 2)
    assert await arena.balances(1, 2) == [180, 80]


async def test_a_guild_cannot_carry_a_purse_past_a_debt(arena):
    guild = await arena.found_guild(2, 1, tithe=100, treasury=20)
    await arena.set_balance(1, -100)
    await arena.win_by_forfeit(1, 2, rounds=2)
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([-50], 0)


async def test_starting_gold_reaches_a_friend_only_after_three_ranked_fights(arena):
    guilds = arena.services.guilds
    await arena.found_guild(1, 2)
    await arena.make_experienced(1)
    for _ in range(3):
        await arena.win_by_forfeit(1, 2)
    await arena.wait(WINDOW)
    with pytest.raises(Refusal, match="has had 2"):
        await guilds.give(SERVER, 2, 80)
    ref = await arena.agree()
    with pytest.raises(Refusal, match="has had 2"):
        await arena.bet(ref, 2, 1, 70)
    await arena.act(await arena.ready(1, 2), Forfeit(2))
    await guilds.give(SERVER, 2, 70)
    await guilds.pay(SERVER, 1, "Fighter 1", 70)
    assert await arena.balances(1, 2) == [170, 0]


async def test_bets_between_friends_only_move_their_own_gold(arena):
    await arena.make_experienced(1, 2)
    ref = await arena.agree()
    for member in (1, 2):
        await arena.bet(ref, member, member - 1, 90)
    await arena.give_up(await arena.ready(1, 2), 1, 2, rounds=2)
    assert await arena.balances(1, 2) == [230, 0]


@pytest.mark.parametrize(("rounds", "onlooker"), [(1, 100), (2, 50)])
async def test_a_thrown_fight_takes_an_onlookers_stake_only_from_round_3(arena, rounds, onlooker):
    await arena.create_up_to(3)
    await arena.make_experienced(1, 3)
    ref = await arena.agree()
    await arena.bet(ref, 3, 1, 50)
    await arena.bet(ref, 1, 0, 1)
    await arena.give_up(await arena.ready(1, 2), 1, 2, rounds)
    assert await arena.balances(3) == [onlooker]


async def test_group_fights_make_no_gold_move_two_fees_each_in_20_hours_and_give_no_experience(arena):
    await arena.create_up_to(3)
    for _ in range(3):
        ref = await arena.challenge(1, None, Terms(seats=3))
        for member in (2, 3):
            await arena.accept(ref, member)
        await arena.rounds(await arena.ready(1, 2, 3), 2, {1: PASS, 2: PASS, 3: PASS})
        for member in (2, 3):
            await arena.act(ref, Forfeit(member))
    assert (await arena.balances(1, 2, 3), (await arena.fighter(2)).ranked_fights) == ([140, 80, 80], 0)


async def test_tournaments_make_no_gold_and_keep_to_the_limit_for_each_pair(arena):
    await arena.create_up_to(3)
    for _ in range(3):
        await arena.call_tournament(1, 2, 3, format_=Format.ROUND_ROBIN)
        await arena.wait(5 * MINUTE)
        for winner, loser in [(2, 3), (1, 3), (1, 2)]:
            await arena.knock_out(await arena.ready(winner, loser), winner, loser)
            await arena.wait(0)
    assert (await arena.balances(1, 2, 3), (await arena.fighter(1)).wins) == ([166, 94, 40], 4)


async def test_the_roleplay_vote_needs_two_more_experienced_friends(arena):
    await arena.create_up_to(4)
    await arena.make_experienced(1, 2, 3, 4)
    await arena.schedule_night()
    await arena.wait(HOUR)
    ref = await arena.begin()
    for member in (1, 2):
        await arena.act(ref, Pose(member, "waves"))
    await arena.give_up(ref, 1, 2, rounds=2)
    await arena.create(3, "Twin")
    await arena.make_experienced(3)
    for name in ("Twin", "Fighter 3"):
        await arena.services.fighters.use(SERVER, 3, name)
        for seat in (0, 1):
            await arena.services.roleplay.vote(ref, 3, seat)
    assert await wealth(arena, 1, 2) == 230
    for seat in (0, 1):
        await arena.services.roleplay.vote(ref, 4, seat)
    assert await wealth(arena, 1, 2) == 260


async def test_a_friend_who_stands_still_is_worth_30_rank_points_in_six_days_and_then_none(arena):
    points = []
    for fights in (3, 3, 3, 3, 3, 1):
        for _ in range(fights):
            await arena.knock_out(await arena.begin(), 1, 2)
        points.append((await arena.fighter(1)).rank_points)
        await arena.wait(WINDOW)
    assert points == [8, 16, 20, 24, 28, 30]
    with pytest.raises(Refusal, match="ranks apart"):
        await arena.challenge(1, 2)


async def test_a_friend_who_keeps_losing_is_worth_under_three_wins_of_rating_and_no_season(arena):
    for _ in range(6):
        await start_over(arena, 2)
        for _ in range(2):
            await arena.win_by_forfeit(1, 2)
        await arena.wait(WINDOW)
    assert [one.rating for one in (await arena.services.standings.season(SERVER, 0)).table.items] == [1037, 963]
    await arena.wait(92 * DAY)
    assert (await arena.services.standings.hall_of_fame(SERVER)).seasons == []


async def test_two_friends_alone_on_a_night_do_not_take_the_vacant_title(arena):
    await arena.create_up_to(3)
    await arena.open_night()
    await arena.win_by_forfeit(1, 2)
    await arena.create(2, "Twin")
    await arena.win_by_forfeit(1, 2)
    await arena.services.night_host.close(HOST)
    await arena.wait(DAY)
    assert await holder(arena) is None
    await night_of(arena, (1, 2), (1, 3))
    assert await holder(arena) == "Fighter 1"


@pytest.mark.parametrize(
    ("winners", "days"),
    [
        pytest.param([1, 1], 24, id="defended against one friend"),
        pytest.param([2, 1], 24, id="passed back and forth"),
        pytest.param([1, 2, 2], 34, id="both"),
    ],
)
async def test_two_friends_cannot_keep_the_title_between_them(arena, winners, days):
    await arena.create_up_to(3)
    await night_of(arena, (1, 2), (1, 3))
    for day in range(1, days + 1):
        assert await holder(arena)
        await arena.wait(DAY)
        if not day % 10:
            winner = winners[day // 10 - 1]
            await arena.win_by_forfeit(winner, 3 - winner, rounds=2)
    assert await holder(arena) is None
