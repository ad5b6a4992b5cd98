import pytest

from tests.cogs.arena.fights import announce, gold, join_with_fighters, knock_out, make_experienced, ready

pytestmark = pytest.mark.usefixtures("scripted_rules")


@pytest.fixture
async def owls(server):
    """Ash leads the Owls, with Birch in them and a tithe of 50%. Each of the three has 80 gp."""
    ash, birch, cedar = members = await join_with_fighters(server, "Ash", "Birch", "Cedar")
    await make_experienced(ash, birch, cedar)
    await ash.slash("guild found", name="Owls", tithe=50)
    await ash.slash("guild invite", member=birch)
    await birch.press("Join Owls")
    return members


async def test_a_guild_pays_the_fee_and_takes_its_tithe(server, owls, dice):
    ash, birch, _ = owls
    [dale] = await join_with_fighters(server, "Dale")
    await announce(birch, dale)
    assert "Owls is short, so Birch pays the fee and owes no tithe." in server.board
    await birch.press("Cancel")
    assert "which now has 30" in (await ash.slash("guild give", gold=30)).text
    await announce(birch, dale, start="Melee range")
    assert "Owls pays the fee of Birch, for 50% of a purse." in server.board
    await ready(birch, dale)
    await knock_out(dice, birch, dale, winner=birch)
    assert "**Birch**: +25 gp" in server.board
    assert "purse +50 · tithe −25 · fee paid by Owls" in server.board
    assert "**45 gp** in the treasury · 1 won, 0 lost" in (await dale.slash("guild show", name="owls")).text
    assert "**+25** Tithe" in (await dale.press("Ledger")).text
    assert "🥇 **Owls** · 1 win" in (await dale.slash("guild standings")).text
    assert "Warrior of **Owls**" in (await birch.slash("fighter sheet")).text


async def test_only_the_invited_join_and_only_the_leader_rules(server, owls):
    ash, birch, cedar = owls
    assert "needs an invitation" in (await cedar.press("Join Owls")).text
    attempts = {"tithe": {"percent": 5}, "pay": {"fighter": "Birch", "gold": 1}, "remove": {"fighter": "Ash"}}
    for command, options in (attempts | {"disband": {}, "handover": {"member": birch}}).items():
        assert "Only the leader" in (await birch.slash(f"guild {command}", **options)).text
    assert "First use /guild handover" in (await ash.slash("guild leave")).text
    await ash.slash("guild handover", member=birch)
    assert "now takes **5%**" in (await birch.slash("guild tithe", percent=5)).text
    await birch.slash("guild invite", member=cedar)
    assert "**Cedar** joins **Owls**" in (await cedar.slash("guild join", name="Owls")).text
    assert await birch.suggestions("guild remove", "fighter", "ce") == ["Cedar"]
    assert "no longer in" in (await birch.slash("guild remove", fighter="Cedar")).text
    assert "**Ash** leaves" in (await ash.slash("guild leave")).text
    assert await ash.suggestions("guild remove", "fighter") == []


async def test_a_guild_outlives_a_leader_who_leaves_the_server(server, owls):
    ash, birch, _ = owls
    server.guild.remove_member(ash.actor)
    assert "now leads" in (await birch.slash("guild handover", member=birch)).text


async def test_disbanding_asks_first_and_shares_the_treasury(server, owls):
    ash, birch, _ = owls
    await ash.slash("guild give", gold=30)
    assert "has 21 left" in (await ash.slash("guild pay", fighter="Birch", gold=9)).text
    await ash.slash("guild disband")
    await server.restart()
    await ash.press("Yes, disband")
    assert "Each of its fighters gets **10 gp**" in server.board
    assert await gold(ash, birch) == [60, 99]
    assert "disbanded" in (await birch.press("Ledger")).text
