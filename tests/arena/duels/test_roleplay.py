"""The audience's vote for the roleplay purse."""

from dataclasses import replace

import pytest

from bot.arena.rules.actions import Pose
from bot.core.errors import Refusal
from tests.service_harness import HOST, HOUR


@pytest.fixture
async def vote(arena):
    """On a night with no host, where members 3 to 5 have a vote."""
    await arena.create_up_to(6)
    await arena.make_experienced(1, 2, 3, 4, 5)
    await arena.schedule_night()
    await arena.wait(HOUR)
    return arena.services.roleplay.vote


async def posed_fight(arena, rounds=2):
    """Only member 1 poses."""
    ref = await arena.begin()
    await arena.act(ref, Pose(1, "bows low"))
    await arena.give_up(ref, 1, 2, rounds)
    return ref


async def test_two_different_voters_win_the_least_award_once(arena, vote):
    ref = await posed_fight(arena)
    assert [(await vote(ref, member, 0)).votes_missing for member in (3, 3, 4)] == [1, 1, 0]
    for attempt in (vote(ref, 5, 0), arena.services.roleplay.award(HOST, 1, 25)):
        with pytest.raises(Refusal, match="already had"):
            await attempt
    assert await arena.balances(1) == [155]


async def test_who_cannot_vote_and_for_whom(arena, vote):
    ref = await posed_fight(arena)
    await arena.services.moderation.warn(HOST, 5, 1)
    for member, seat, reason in [(2, 0, "in the ring"), (6, 0, "after 3 ranked"), (5, 0, "barred"), (3, 1, "no vote")]:
        with pytest.raises(Refusal, match=reason):
            await vote(ref, member, seat)


async def test_the_vote_closes_after_ten_minutes(arena, vote):
    ref = await posed_fight(arena)
    await arena.wait(600)
    await vote(ref, 3, 0)
    await arena.wait(1)
    with pytest.raises(Refusal, match="closed 10 minutes"):
        await vote(ref, 4, 0)


@pytest.mark.parametrize(("hosted", "rounds"), [(True, 2), (False, 1)])
async def test_there_is_no_vote_once_a_host_has_acted_or_on_an_early_forfeit(arena, vote, hosted, rounds):
    if hosted:
        await arena.services.night_host.set_conditions(HOST, None, {"classic": True})
    with pytest.raises(Refusal, match="no vote"):
        await vote(await posed_fight(arena, rounds), 3, 0)


async def test_a_host_cannot_award_themselves(arena):
    await arena.win_by_forfeit(1, 2)
    with pytest.raises(Refusal, match="another host"):
        await arena.services.roleplay.award(replace(HOST, id=1), 1, 25)
