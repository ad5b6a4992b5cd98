"""Who may bet and how much, and where the stakes are meanwhile."""

import pytest

from bot.arena.fighters.rules import Busy
from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.arena.rules.actions import Withdraw
from bot.core.errors import Refusal
from tests.service_harness import HOST, SERVER


@pytest.fixture
async def ref(arena, top_dice):
    """Members 1 and 2 are announced, and 3 to 5 look on."""
    await arena.create_up_to(5)
    await arena.make_experienced(1, 2, 3, 4, 5)
    return await arena.agree()


async def stake(arena, ref):
    for member, side, gold in [(3, 0, 10), (4, 0, 20), (5, 1, 41)]:
        await arena.bet(ref, member, side, gold)


@pytest.mark.parametrize(
    ("end", "balances", "odd"), [("knock_out", [113, 127, 59], 1), ("both_fall", [101, 103, 94], 2)]
)
async def test_stakes_are_held_until_the_end_and_odd_coins_go_to_the_arena(arena, ref, end, balances, odd):
    await stake(arena, ref)
    await arena.ready(1, 2)
    assert (await arena.balances(3, 4, 5), await arena.balance_of(ref.id)) == ([90, 80, 59], 71)
    await getattr(arena, end)(ref, 1, 2)
    assert (await arena.balances(3, 4, 5), await arena.balance_of(ref.id)) == (balances, 0)
    assert (await ledger_repo.paid_in_match(arena.store.reader, ref.id))[ref.id, ARENA, "odd_coins"] == odd


@pytest.mark.parametrize("end", ["withdrawn", "expired", "forfeited", "cancelled"])
async def test_stakes_come_back_when_there_is_no_contest(arena, ref, end):
    await stake(arena, ref)
    if end == "withdrawn":
        await arena.act(ref, Withdraw(2))
    elif end == "expired":
        await arena.wait(180)
    elif end == "forfeited":
        await arena.give_up(await arena.ready(1, 2), 1, 2, rounds=1)
    else:
        await arena.ready(1, 2)
        await arena.services.moderation.cancel(HOST, await arena.fighter(1))
    assert (await arena.balances(1, 3, 4, 5), await arena.balance_of(ref.id)) == ([100] * 4, 0)


async def test_a_bet_needs_three_ranked_fights_gold_no_debt_and_no_bar(arena, ref):
    await arena.edit(3, draws=2)
    await arena.set_balance(4, -5)
    await arena.set_balance(5, 0)
    await arena.services.moderation.warn(HOST, 1, 1)
    reasons = {3: "after 3 ranked fights", 4: "owes the Arena 5 gp", 5: "no gold to bet", 1: "barred", 6: "no fighter"}
    for member, reason in reasons.items():
        with pytest.raises(Refusal, match=reason):
            await arena.bet(ref, member, 0, 1)
    assert await arena.balance_of(ref.id) == 0


async def test_all_gold_can_be_bet_but_the_coming_fee(arena, ref):
    for member, most, reason in [(3, 100, "up to 100 gp.$"), (1, 90, "up to 90 gp. The rest is for the coming fee")]:
        with pytest.raises(Refusal, match=reason):
            await arena.bet(ref, member, 0, most + 1)
        await arena.bet(ref, member, 0, most)
    await arena.ready(1, 2)
    assert await arena.balances(1, 3) == [0, 0]


async def test_the_fee_is_also_kept_for_an_open_challenge_or_a_place_on_the_list(arena, ref):
    await arena.challenge(3, None)
    await arena.configure(rings=0)
    await arena.open_night()
    await arena.agree(4, 5)
    assert [(await arena.services.bets.slip(ref, member, 0)).max_stake for member in (3, 4)] == [90, 90]


async def test_a_fee_that_the_guild_pays_is_not_kept(arena, ref):
    await arena.found_guild(3, treasury=10)
    own = await arena.agree(3, 4)
    assert [(await arena.services.bets.slip(own, member, member - 3)).max_stake for member in (3, 4)] == [100, 90]


async def test_a_fighter_in_mid_fight_cannot_bet_and_that_fight_takes_none(arena, ref):
    await arena.begin(3, 4)
    with pytest.raises(Busy):
        await arena.bet(ref, 3, 0, 1)
    assert [match.ref for match in await arena.services.bets.open_fights(SERVER)] == [ref]


async def test_an_owner_cannot_back_the_other_side_with_another_fighter(arena, ref):
    await arena.create(1, "Twin")
    await arena.make_experienced(1)
    with pytest.raises(Refusal, match="only your own side"):
        await arena.bet(ref, 1, 1, 5)


async def test_a_bettor_cannot_retire_until_the_bet_is_settled(arena, ref):
    await arena.bet(ref, 3, 0, 5)
    bettor = await arena.fighter(3)
    with pytest.raises(Refusal, match="has a bet"):
        await arena.services.fighters.retire(SERVER, 3, bettor.id)
    await arena.act(ref, Withdraw(1))
    assert (await arena.services.fighters.retire(SERVER, 3, bettor.id)).gold == 100
