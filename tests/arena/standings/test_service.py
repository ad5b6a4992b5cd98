"""Season ratings, the title, the hall of fame and roles by rank."""

from datetime import UTC, datetime

import pytest

from bot.arena.rules.state import Terms
from bot.arena.venues.outbox import NoticeType
from bot.arena.venues.venue import MissingPermission
from bot.matches.ratings import rating_change
from tests.service_harness import DAY, HOST, SERVER

pytestmark = pytest.mark.usefixtures("top_dice")
APRIL = int(datetime(2027, 4, 1, tzinfo=UTC).timestamp())


async def table(arena):
    return [(one.name, one.rating) for one in (await arena.services.standings.season(SERVER, 0)).table.items]


async def title(arena):
    """The holder, the days left and the defences."""
    reign = await arena.services.standings.holder(SERVER)
    return reign and (reign.name, (reign.ends_at - arena.now) / DAY, reign.defences)


async def night_won_by(arena, winner, *losers):
    await arena.open_night()
    for loser in losers:
        await arena.win_by_forfeit(winner, loser, rounds=2)
    await arena.services.night_host.close(HOST)
    await arena.wait(0)


@pytest.fixture
async def title_held(arena):
    """Member 1 took the title a day ago."""
    await arena.create_up_to(3)
    await night_won_by(arena, 1, 2, 3)
    await arena.wait(DAY)


@pytest.mark.parametrize(
    ("rating", "score", "met", "change"),
    [
        (1000, 1, 0, 16),
        (1000, 0.5, 0, 0),
        (1400, 1, 1, 3),
        (1400, 0, 0, -29),
        (600, 0.5, 0, 13),
        (1000, 1, 2, 4),
        (1000, 0, 3, -2),
    ],
)
def test_a_rating_changes_less_against_the_weak_and_from_the_third_meeting(rating, score, met, change):
    assert rating_change(rating, 1000, score, met) == change


async def test_a_rating_is_the_members_and_only_ranked_duels_count(arena):
    await arena.give_up(await arena.begin(terms=Terms(ranked=False)), 1, 2)
    assert await table(arena) == []
    await arena.win_by_forfeit(1, 2)
    await arena.create(2, "Twin")
    await arena.both_fall(await arena.begin(), 1, 2)
    assert await table(arena) == [("Fighter 1", 1015), ("Twin", 985)]


async def test_a_season_is_a_quarter_and_its_winner_has_met_two_members(arena):
    await arena.create_up_to(5)
    for winner, loser in [(1, 2), (1, 2), (3, 4), (3, 5), (4, 3)]:
        await arena.win_by_forfeit(winner, loser)
    arena.now = APRIL - 1
    assert ((await table(arena))[0], (await arena.services.standings.season(SERVER, 0)).ends_at) == (
        ("Fighter 1", 1031),
        APRIL,
    )
    arena.now = APRIL + 1
    await arena.win_by_forfeit(2, 1)
    assert await table(arena) == [("Fighter 2", 1016), ("Fighter 1", 984)]
    seasons = (await arena.services.standings.hall_of_fame(SERVER)).seasons
    assert [(one.name, one.rating) for one in seasons] == [("Fighter 3", 1013)]


async def test_the_best_of_a_night_takes_only_a_vacant_title(arena, title_held):
    await arena.create(4)
    await night_won_by(arena, 2, 3, 4)
    assert (await title(arena))[0] == "Fighter 1"
    assert arena.publisher.notices_of(NoticeType.TITLE) == [
        ("Fighter 1 takes the vacant title, and has 14 days to defend it.", ())
    ]


async def test_a_defence_is_a_win_past_round_2_and_renews_the_14_days(arena, title_held):
    await arena.win_by_forfeit(1, 2)
    await arena.both_fall(await arena.begin(), 1, 2)
    assert await title(arena) == ("Fighter 1", 13, 0)
    await arena.knock_out(await arena.begin(3, 1), 1, 3)
    await arena.wait(14 * DAY - 1)
    assert await title(arena) == ("Fighter 1", 1 / DAY, 1)
    await arena.wait(1)
    assert await title(arena) is None


async def test_the_title_passes_in_any_ranked_duel_even_if_its_time_runs_out_meanwhile(arena, title_held):
    await arena.give_up(await arena.begin(terms=Terms(ranked=False)), 2, 1)
    await arena.win_by_forfeit(1, 3, rounds=2)
    await arena.wait(14 * DAY - 1)
    ref = await arena.begin()
    await arena.wait(10)
    await arena.knock_out(ref, 2, 1)
    assert await title(arena) == ("Fighter 2", 14, 0)
    reigns = (await arena.services.standings.hall_of_fame(SERVER)).reigns
    assert [(one.name, one.defences) for one in reigns] == [("Fighter 1", 1), ("Fighter 2", 0)]


async def test_the_holders_other_fighter_does_not_risk_the_title_and_retiring_vacates_it(arena, title_held):
    holder = await arena.fighter(1)
    await arena.create(1, "Twin")
    await arena.win_by_forfeit(2, 1)
    assert await title(arena) == ("Fighter 1", 13, 0)
    await arena.services.fighters.retire(SERVER, 1, holder.id)
    assert await title(arena) is None


async def test_the_hall_of_fame_names_those_of_the_top_rank(arena):
    await arena.edit(1, rank_points=104)
    await arena.edit(2, rank_points=105)
    assert [one.name for one in (await arena.services.standings.hall_of_fame(SERVER)).top_ranked] == ["Fighter 2"]


async def test_a_member_has_the_nearest_role_at_or_below_their_highest_fighter(arena):
    async def swaps():
        arena.publisher.swaps.clear()
        await arena.wait(0)
        return arena.publisher.swaps

    for rank, role in [(0, 100), (1, 101)]:
        await arena.services.rank_roles.assign(SERVER, rank, role)
    assert await swaps() == [(1, None, 100), (2, None, 100)]
    await arena.edit(1, rank_points=14)
    await arena.knock_out(await arena.begin(), 1, 2)
    assert await swaps() == [(1, 100, 101)]
    best = await arena.fighter(1)
    await arena.create(1, "Twin")
    assert await swaps() == []
    await arena.services.fighters.retire(SERVER, 1, best.id)
    assert await swaps() == [(1, 101, 100)]
    await arena.services.rank_roles.assign(SERVER, 0, None)
    assert sorted(await swaps()) == [(1, 100, None), (2, 100, None)]


async def test_roles_go_out_ten_at_a_time_and_a_missing_permission_is_logged_once(arena):
    await arena.create_up_to(12)
    arena.publisher.lacks = {MissingPermission.ROLES}
    await arena.services.rank_roles.assign(SERVER, 0, 100)
    await arena.run_for(15)
    assert [act.what for act in (await arena.services.moderation.log(SERVER, 0, 0)).items] == [
        MissingPermission.ROLES.explanation
    ]
    arena.publisher.lacks = set()
    await arena.services.rank_roles.assign(SERVER, 0, 100)
    await arena.wait(0)
    assert len(arena.publisher.swaps) == 10
    await arena.wait(5)
    assert len(arena.publisher.swaps) == 12
