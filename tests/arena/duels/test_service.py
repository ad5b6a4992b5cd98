"""Fees, debt, rank, rest, and who may meet whom."""

from dataclasses import replace

import pytest

from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Busy
from bot.arena.rules.actions import Choose, Forfeit, Unranked, Withdraw
from bot.arena.rules.state import Terms
from bot.core.errors import Refusal
from tests.arena.rules.scripted_fight import ATTACK, PASS, use
from tests.service_harness import HOST, HOUR, SERVER

SPARRING = Terms(ranked=False, start_at_melee=True)


async def purse(arena, member):
    fighter = await arena.fighter(member)
    return fighter.gold, fighter.debt


@pytest.mark.parametrize(
    ("terms", "record"), [(Terms(start_at_melee=True), (140, 4, 4, 1, 1)), (SPARRING, (100, 0, 0, 0, 2))]
)
async def test_only_a_ranked_fight_pays_and_uses_specs_up(arena, dice, terms, record):
    ref = await arena.begin(terms=terms)
    for move, faces in [(use("healing_potion"), [1, 1]), (ATTACK, [20, 10]), (ATTACK, [20, 10])]:
        dice(6, 1, *faces)
        await arena.act(ref, Choose(1, move))
        await arena.act(ref, Choose(2, PASS))
    won = await arena.fighter(1)
    assert (won.gold, won.rank_points, won.build.unspent_points, won.wins, len(won.build.specs)) == record
    assert (await arena.fighter(2)).losses == won.wins


async def test_a_fighter_without_the_fee_borrows_it_and_winnings_repay_it_first(arena):
    await arena.set_balance(1, 4)
    await arena.win_by_forfeit(winner=2, loser=1)
    assert await purse(arena, 1) == (0, 6)
    await arena.win_by_forfeit(winner=1, loser=2, rounds=2)
    assert await purse(arena, 1) == (34, 0)


async def test_a_retired_fighters_debt_passes_to_the_next_once(arena):
    await arena.set_balance(1, -30)
    await arena.services.fighters.retire(SERVER, 1, (await arena.fighter(1)).id)
    assert (await arena.create(1, "Heir")).gold == 70
    assert (await arena.create(1, "Spare")).gold == 100


async def test_three_fighters_at_once_and_starting_gold_only_for_the_first_three(arena):
    await arena.create(1, "Second")
    third = await arena.create(1, "Third")
    with pytest.raises(Refusal, match="the most allowed"):
        await arena.create(1, "Fourth")
    await arena.services.fighters.retire(SERVER, 1, third.id)
    assert (await arena.fighter(1)).name == "Second"
    assert (third.gold, (await arena.create(1, "Third")).gold) == (100, 0)


async def test_only_two_fights_in_20_hours_are_ranked_whichever_fighters_meet(arena):
    await arena.win_by_forfeit(1, 2)
    await arena.wait(HOUR)
    await arena.win_by_forfeit(2, 1)
    await arena.create(1, "Another")
    arena.now += 19 * HOUR - 1
    ref = await arena.challenge(1, 2)
    assert (arena.last.view.ranked, arena.last.view.unranked) == (False, Unranked.MET_TOO_OFTEN)
    await arena.act(ref, Withdraw(1))
    arena.now += 1
    await arena.begin()
    assert arena.last.view.ranked


async def test_fights_under_way_count_toward_the_two_and_cancelled_ones_do_not(arena):
    ref = await arena.challenge(1, 2)
    await arena.accept(ref, 2)
    await arena.act(ref, Withdraw(2))
    ranked = []
    for number in range(3):
        await arena.accept(await arena.challenge(1, None), 2)
        ranked.append(arena.last.view.ranked)
        for member in (1, 2) if number < 2 else ():
            await arena.create(member, f"Reserve {member}{number}")
    assert ranked == [True, True, False]


async def test_a_fighter_in_a_fight_cannot_fight_spend_or_retire(arena):
    await arena.begin()
    id_, service = (await arena.fighter(1)).id, arena.services.fighters
    for attempt in (
        arena.challenge(1, None),
        service.spend_points(SERVER, 1, id_, 1, 0),
        service.retire(SERVER, 1, id_),
    ):
        with pytest.raises(Busy):
            await attempt


async def test_one_members_fighters_never_meet(arena):
    ref = await arena.challenge(1, None)
    await arena.create(1, "Twin")
    for attempt in (arena.accept(ref, 1), arena.challenge(1, 1)):
        with pytest.raises(Refusal, match="never meet"):
            await attempt


async def test_a_rank_gap_is_refused_at_the_challenge_and_at_accept(arena):
    async with arena.store.transaction(SERVER) as tx:
        await fighter_repo.save(tx, replace(await arena.fighter(2), rank_points=30))
    with pytest.raises(Refusal, match="Apprentice and Master"):
        await arena.challenge(1, 2)
    with pytest.raises(Refusal, match="ranks apart"):
        await arena.accept(await arena.challenge(1, None), 2)


async def test_outside_a_night_nobody_rests(arena):
    await arena.win_by_forfeit(1, 2)
    await arena.open_night()
    await arena.begin()
    assert arena.last.view.ranked


async def test_on_a_night_the_loser_rests_from_ranked_fights_until_it_ends(arena):
    await arena.create(3)
    await arena.open_night()
    await arena.win_by_forfeit(1, 2)
    await arena.win_by_forfeit(1, 3)
    for attempt in (arena.challenge(2, None), arena.challenge(1, 2)):
        with pytest.raises(Refusal, match="Fighter 2 went down tonight"):
            await attempt
    await arena.act(await arena.begin(1, 2, SPARRING), Forfeit(1))
    arena.now += 3 * HOUR
    await arena.open_night()
    await arena.begin()
    assert arena.last.view.ranked


async def test_a_server_can_switch_the_rest_off(arena):
    await arena.services.settings.change(SERVER, lambda old: replace(old, rest=False))
    await arena.open_night()
    await arena.win_by_forfeit(1, 2)
    await arena.begin()
    assert arena.last.view.ranked


async def test_a_server_can_keep_ranked_fights_to_its_nights(arena):
    await arena.services.settings.change(SERVER, lambda old: replace(old, ranked_only_on_nights=True))
    await arena.win_by_forfeit(1, 2)
    assert (arena.last.view.unranked, await purse(arena, 2)) == (Unranked.NO_NIGHT, (100, 0))
    await arena.open_night()
    await arena.win_by_forfeit(1, 2)
    assert await purse(arena, 2) == (90, 0)


async def test_the_roleplay_purse_is_15_to_25_once_a_fight(arena):
    award = arena.services.roleplay.award
    with pytest.raises(Refusal, match="not finished a ranked fight"):
        await award(HOST, 2, 20)
    await arena.win_by_forfeit(1, 2)
    for gold in (14, 26):
        with pytest.raises(Refusal, match="15 to 25"):
            await award(HOST, 2, gold)
    await award(HOST, 2, 25)
    await award(HOST, 1, None)
    with pytest.raises(Refusal, match="already had"):
        await award(HOST, 2, 15)
    assert [await purse(arena, member) for member in (1, 2)] == [(115, 0), (115, 0)]


async def test_a_challenge_that_was_posted_as_sparring_stays_sparring(arena):
    await arena.win_by_forfeit(1, 2)
    await arena.win_by_forfeit(1, 2)
    arena.now += 20 * 3600 - 300
    ref = await arena.challenge(1, 2)
    arena.now += 400
    await arena.accept(ref, 2)
    assert not arena.last.view.ranked
