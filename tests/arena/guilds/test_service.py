"""Guilds: their fees and tithes, their treasury, and who is in them."""

import pytest

from bot.arena.fighters.rules import Busy
from bot.arena.guilds.rules import MAX_GUILD_SIZE
from bot.arena.rules.actions import Withdraw
from bot.arena.rules.state import Terms
from bot.core.errors import Refusal
from tests.service_harness import HOST, SERVER

pytestmark = pytest.mark.usefixtures("top_dice")


@pytest.fixture
def guilds(arena):
    return arena.services.guilds


@pytest.mark.parametrize(
    ("tithe", "treasury", "winner", "fighter_nets", "guild_nets"),
    [
        pytest.param(50, 10, 1, 25, 15, id="the worked example"),
        pytest.param(50, 10, 2, 0, -10, id="a loss"),
        pytest.param(0, 10, 1, 50, -10, id="no tithe"),
        pytest.param(100, 10, 1, 0, 40, id="all of it"),
        pytest.param(33, 10, 1, 34, 6, id="rounded down"),
        pytest.param(50, 9, 1, 40, 0, id="a short treasury"),
    ],
)
async def test_the_guild_pays_the_fee_and_takes_its_tithe(arena, tithe, treasury, winner, fighter_nets, guild_nets):
    guild = await arena.found_guild(1, tithe=tithe, treasury=treasury)
    await arena.knock_out(await arena.begin(), winner, 3 - winner)
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([100 + fighter_nets], treasury + guild_nets)


@pytest.mark.parametrize(("treasury", "balances", "left"), [(20, [125, 125], 50), (19, [125, 140], 34)])
async def test_two_of_one_guild_are_paid_for_as_far_as_the_treasury_goes(arena, treasury, balances, left):
    guild = await arena.found_guild(1, 2, treasury=treasury)
    await arena.both_fall(await arena.begin(), 1, 2)
    assert (await arena.balances(1, 2), await arena.balance_of(guild)) == (balances, left)


@pytest.mark.parametrize(("debt", "balance", "tithe"), [(20, 5, 25), (40, 0, 10), (60, -10, 0)])
async def test_a_debt_is_repaid_before_the_tithe(arena, debt, balance, tithe):
    guild = await arena.found_guild(1, treasury=10)
    await arena.set_balance(1, -debt)
    await arena.knock_out(await arena.begin(), 1, 2)
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([balance], tithe)


async def test_a_returned_fee_goes_to_the_guild_that_paid_it(arena):
    guild = await arena.found_guild(1, treasury=10)
    await arena.win_by_forfeit(1, 2)
    await arena.begin()
    assert await arena.balance_of(guild) == 0
    await arena.services.moderation.cancel(HOST, await arena.fighter(1))
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([100], 10)


async def test_guild_and_tithe_are_fixed_at_accept(arena, guilds):
    await arena.create_up_to(3)
    guild = await arena.found_guild(3, 1, tithe=10, treasury=10)
    ref = await arena.challenge(1, 2)
    await guilds.set_tithe(SERVER, 3, 50)
    await arena.accept(ref, 2)
    await guilds.set_tithe(SERVER, 3, 100)
    with pytest.raises(Busy):
        await guilds.leave(SERVER, 1)
    await guilds.remove(SERVER, 3, "Fighter 1")
    with pytest.raises(Refusal, match="under way"):
        await guilds.disband(SERVER, 3, guild)
    await arena.knock_out(await arena.ready(1, 2), 1, 2)
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([125], 25)


async def test_on_a_night_they_are_fixed_at_the_call(arena, guilds):
    await arena.configure(rings=0)
    await arena.open_night()
    await arena.agree()
    guild = await arena.found_guild(1, tithe=20, treasury=10)
    await arena.services.night_host.call_next(HOST, None)
    await arena.wait(0)
    await guilds.set_tithe(SERVER, 1, 100)
    await arena.knock_out(await arena.ready(1, 2), 1, 2)
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([140], 10)


async def test_a_promised_fee_cannot_be_spent_or_promised_again(arena, guilds):
    await arena.create_up_to(4)
    await arena.found_guild(1, 3, treasury=15)
    first = await arena.agree(1, 2)
    assert not (await arena.view(await arena.agree(3, 4))).fighters[0].sponsorship.pays
    with pytest.raises(Refusal, match="up to 5 gp, since 10 gp is promised"):
        await guilds.pay(SERVER, 1, "Fighter 3", 6)
    await arena.act(first, Withdraw(2))
    assert (await guilds.pay(SERVER, 1, "Fighter 3", 15))[1].treasury == 0
    assert await arena.balances(3) == [115]


async def test_a_guild_has_no_part_in_sparring_or_group_fights(arena):
    await arena.create_up_to(3)
    guild = await arena.found_guild(1, treasury=50)
    await arena.knock_out(await arena.begin(terms=Terms(ranked=False, start_at_melee=True)), 1, 2)
    ref = await arena.challenge(1, None, Terms(seats=3))
    for member in (2, 3):
        await arena.accept(ref, member)
    await arena.ready(1, 2, 3)
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([90], 50)


async def test_only_an_experienced_fighter_gives_and_only_gold_in_hand(arena, guilds):
    guild = await arena.found_guild(1)
    with pytest.raises(Refusal, match="after 3 ranked fights"):
        await guilds.give(SERVER, 1, 10)
    await arena.make_experienced(1)
    for gold in (101, 0, -1):
        with pytest.raises(Refusal, match="has 100 gp to give"):
            await guilds.give(SERVER, 1, gold)
    await guilds.give(SERVER, 1, 100)
    assert (await arena.balances(1), await arena.balance_of(guild)) == ([0], 100)


@pytest.mark.parametrize("tithe", [-1, 101])
async def test_a_tithe_is_a_percentage(arena, guilds, tithe):
    await arena.found_guild(1)
    for attempt in (guilds.set_tithe(SERVER, 1, tithe), guilds.found(SERVER, 2, "Misers", tithe)):
        with pytest.raises(Refusal, match="0 to 100"):
            await attempt


async def test_joining_uses_up_an_invitation_and_a_fighter_has_one_guild(arena, guilds):
    guild = await arena.found_guild(1, 2)
    with pytest.raises(Refusal, match="already in Iron Hand"):
        await guilds.found(SERVER, 2, "Other", 0)
    await guilds.leave(SERVER, 2)
    with pytest.raises(Refusal, match="needs an invitation"):
        await guilds.join(SERVER, 2, guild)
    with pytest.raises(Refusal, match="already has a guild called Iron Hand"):
        await guilds.found(SERVER, 2, "iron  HAND", 0)


async def test_a_full_guild_takes_nobody(arena, guilds):
    guild = await arena.found_guild(1)
    await guilds.invite(SERVER, 1, 2)
    for member in range(100, 100 + MAX_GUILD_SIZE - 1):
        await arena.create(member)
        await guilds.invite(SERVER, 1, member)
        await guilds.join(SERVER, member, guild)
    for attempt in (guilds.join(SERVER, 2, guild), guilds.invite(SERVER, 1, 3)):
        with pytest.raises(Refusal, match="is full"):
            await attempt


async def test_only_the_leader_runs_the_guild(arena, guilds):
    guild = await arena.found_guild(1, 2, treasury=10)
    for attempt in (
        guilds.invite(SERVER, 2, 3),
        guilds.remove(SERVER, 2, "Fighter 1"),
        guilds.set_tithe(SERVER, 2, 0),
        guilds.pay(SERVER, 2, "Fighter 2", 1),
        guilds.hand_over(SERVER, 2, 2),
        guilds.disband(SERVER, 2, guild),
    ):
        with pytest.raises(Refusal, match="Only the leader"):
            await attempt


async def test_a_leader_hands_over_before_leaving(arena, guilds):
    await arena.found_guild(1, 2)
    retiring = arena.services.fighters.retire(SERVER, 1, (await arena.fighter(1)).id)
    for attempt in (guilds.leave(SERVER, 1), guilds.remove(SERVER, 1, "Fighter 1"), retiring):
        with pytest.raises(Refusal, match="You lead Iron Hand"):
            await attempt
    with pytest.raises(Refusal, match="no fighter in Iron Hand"):
        await guilds.hand_over(SERVER, 1, 3)
    await guilds.hand_over(SERVER, 1, 2)
    await guilds.leave(SERVER, 1)
    roll = await guilds.own(SERVER, 2)
    assert (roll.guild.leader_id, [one.name for one in roll.fighters]) == (2, ["Fighter 2"])


async def test_anyone_in_the_guild_may_replace_a_leader_who_has_left_the_server(arena, guilds):
    await arena.found_guild(1, 2)
    await guilds.hand_over(SERVER, 2, 2, departed=1)
    assert (await guilds.led_by(SERVER, 2)).name == "Iron Hand"


async def test_disbanding_shares_the_treasury_and_frees_the_name(arena, guilds):
    guild = await arena.found_guild(1, 2, treasury=25)
    assert (await guilds.disband(SERVER, 1, guild))[1] == 12
    assert (await arena.balances(1, 2), await arena.balance_of(guild)) == ([112, 112], 0)
    with pytest.raises(Refusal, match="disbanded"):
        await guilds.join(SERVER, 1, guild)
    assert await arena.found_guild(2) == await guilds.id_of(SERVER, "iron hand")


async def test_standings_count_the_fights_fought_for_the_guild(arena, guilds):
    await arena.win_by_forfeit(1, 2)
    await arena.found_guild(1)
    await arena.found_guild(2, name="Red Cloaks")
    await arena.win_by_forfeit(2, 1)
    table = [(guild.name, guild.wins, guild.losses) for guild in (await guilds.standings(SERVER, 0)).items]
    assert table == [("Red Cloaks", 1, 0), ("Iron Hand", 0, 1)]
