import pytest

from bot.arena.rules.ruleset import standard_source
from tests.cogs.arena.fights import exported, forfeit, gold, join_with_fighters, knock_out, ready
from tests.cogs.server import download, text_of

pytestmark = pytest.mark.usefixtures("scripted_rules")


async def test_an_elimination_from_sign_up_to_prize(server, host, dice):
    ash, birch, cedar, _, elm = members = await join_with_fighters(server, "Ash", "Birch", "Cedar", "Dale", "Elm")
    assert "Manage Events" in (await ash.slash("tournament create", name="Cup")).text
    assert "20 to 200" in (await host.slash("tournament create", name="Cup", fee=19)).text
    await host.slash("tournament create", name="Cup", fee=50, minutes=11, start="Melee range")
    await server.wait()
    for member in members:
        assert "is entered" in (await member.press("Enter")).text
    assert "fee is returned" in (await elm.press("Leave")).text
    await server.wait(60)
    assert len(server.latest("Check in to keep your place").mentions) == 4
    assert "not entered yet" in (await elm.press("Check in")).text
    for member in (ash, birch, cedar):
        assert "is checked in" in (await member.press("Check in")).text
    await host.slash("tournament start")
    await server.wait()
    assert await gold(*members) == [50, 50, 50, 100, 100]
    assert (await download(server.latest("🏆 Cup"))).startswith(b"\x89PNG")

    assert "Semi-final: Birch vs Cedar" in birch.follow_ping()
    assert "will get a walkover" in (await birch.press("Concede")).text
    await birch.press("Ready")
    await server.wait(182)
    assert "**Birch** had a walkover against Cedar" in server.said("🏆 Cup")
    await server.restart()
    for member in (ash, birch):
        assert "Final: Ash vs Birch" in member.follow_ping()
    await ready(ash, birch)
    await knock_out(dice, ash, birch, winner=birch)
    assert "Rematch" not in birch.buttons()
    await server.wait()
    assert "Birch wins Cup and 105 gp" in server.board
    assert await gold(ash, birch, cedar) == [95, 155, 50]
    assert (await exported(birch))["rank_points"] == 4
    assert "🥇 **Birch** · 105 gp" in (await cedar.press("Bracket")).text
    assert "**Birch** · Cup" in (await cedar.slash("arena standings", table="fame")).text


async def test_a_round_robin_in_the_channel_with_a_leaver_and_a_cancellation(server, host, ada):
    ash, birch = await join_with_fighters(server, "Ash", "Birch")
    assert "no tournament yet" in (await ash.slash("tournament bracket")).text
    await host.slash("settings arena", threads=False)
    await host.slash("tournament create", name="League", format="round_robin", per_match=True, minutes=1)
    for member in (ash, birch, ada):
        await member.slash("tournament join")
    await ada.press("Warrior")
    assert "Cedar** is checked in" in (await ada.submit(await ada.press("Type my own"), "Cedar")).text
    await server.wait(61)
    assert "Round 1: Birch vs Cedar" in text_of(server.latest("Waiting for"))
    await ash.slash("tournament leave")
    await ash.press("Yes, leave")
    await ready(birch, ada)
    assert await gold(birch, ada) == [80, 80]
    assert "You lose the match" in (await ada.slash("arena forfeit")).text
    await host.slash("tournament cancel", reason="the hall is booked")
    await server.wait()
    assert "every fee is returned" in server.said("🏆 League")
    assert await gold(ash, birch, ada) == [100, 100, 100]


async def test_a_tournament_in_which_nobody_acts_ends_by_itself(server, host):
    members = await join_with_fighters(server, "Ash", "Birch", "Cedar")
    await host.slash("tournament create", name="Cup", minutes=1)
    for member in members:
        await member.slash("tournament join")
    await server.wait(245)
    assert "Ash wins Cup and 60 gp." in server.board
    assert "Birch and Cedar did not come" in server.said("🏆 Cup")


async def test_a_forfeit_wins_the_power(server, host, standard_rules):
    standard_rules.source = standard_source()  # Only the standard ruleset has Tournament Powers.
    ash, birch, cedar = members = await join_with_fighters(server, "Ash", "Birch", "Cedar")
    assert await host.suggestions("tournament create", "power", "iron") == ["Iron Will"]
    await host.slash("tournament create", name="Cup", minutes=1, power="iron will")
    for member in members:
        await member.slash("tournament join")
    await host.slash("tournament start")
    for winner, loser in ((birch, cedar), (birch, ash)):
        await server.wait()
        winner.follow_ping(), loser.follow_ping()
        await ready(winner, loser)
        await forfeit(loser)
    await server.wait()
    assert "Iron Will" in (await exported(birch))["powers"]
