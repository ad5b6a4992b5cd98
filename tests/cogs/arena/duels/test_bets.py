import pytest

from tests.cogs.arena.fights import (
    announce,
    create,
    draw,
    forfeit,
    gold,
    join_with_fighters,
    knock_out,
    make_experienced,
    ready,
)

pytestmark = pytest.mark.usefixtures("scripted_rules")


@pytest.fixture
async def ring(server):
    """Ash and Birch are announced. Cedar, Dale and Elm have 80 gp each, and may bet."""
    ash, birch, *stands = await join_with_fighters(server, "Ash", "Birch", "Cedar", "Dale", "Elm")
    await make_experienced(*stands)
    await announce(ash, birch, start="Melee range")
    return ash, birch, *stands


async def test_bets_by_button_form_and_command_share_one_pool(server, ring, dice):
    ash, birch, cedar, dale, elm = ring
    calls = len(server.channel_calls())
    slip = await cedar.press("Bet on Ash")
    assert slip.private
    assert "up to **80 gp**" in slip.text
    assert "You have **10 gp** on **Ash**" in (await cedar.press("10 gp")).text
    assert "5 gp would come back as **15 gp**" in (await dale.press("Bet on Birch")).text
    asked = await dale.press("Another amount")
    assert "whole number" in (await dale.submit(asked, "lots")).text
    await dale.submit(await dale.press("Another amount"), "25 GP")
    assert await elm.suggestions("arena bet", "fighter") == ["Ash", "Birch"]
    await elm.slash("arena bet", fighter="ash", gold=5)
    assert "**40 gp** in the pool\nAsh: 15 gp, pays ×2.66\nBirch: 25 gp, pays ×1.6" in server.board
    assert await gold(cedar, dale, elm) == [70, 55, 75]
    await ready(ash, birch)
    assert "No fight takes bets" in (await elm.slash("arena bet")).text
    await knock_out(dice, ash, birch, winner=ash)
    assert f"<@{cedar.id}> +16 · <@{elm.id}> +8 · <@{dale.id}> −25" in server.board
    assert not server.env.http_requests[-1].json["allowed_mentions"]["users"]
    assert await gold(cedar, dale, elm) == [96, 55, 88]
    assert "**+26** Bet paid out" in (await cedar.slash("fighter ledger")).text
    assert len(server.channel_calls()) == calls


async def test_a_draw_pays_half_and_the_command_alone_lists_the_odds(server, ring, dice):
    ash, birch, cedar, dale, _ = ring
    await cedar.slash("arena bet", fighter="Ash", gold=10)
    assert "Ash: 10 gp, pays ×1\nBirch: no bets" in (await dale.slash("arena bet")).text
    await dale.press("Bet on Birch")
    await dale.press("50 gp")
    await ready(ash, birch)
    await draw(dice, ash, birch)
    assert await gold(cedar, dale) == [100, 60]


@pytest.mark.parametrize("end", ["cancel", "forfeit", "host"])
async def test_stakes_come_back_from_a_cancelled_fight(server, ring, host, end):
    ash, birch, cedar, dale, _ = ring
    await cedar.slash("arena bet", fighter="Ash", gold=10)
    await dale.slash("arena bet", fighter="Birch", gold=30)
    if end == "cancel":
        await ash.press("Cancel")
    else:
        await ready(ash, birch)
        await (forfeit(ash) if end == "forfeit" else host.slash("host cancel", fighter="Ash", reason="wrong pair"))
    await server.wait()
    assert server.said("The stakes, 40 gp, are returned.")
    assert await gold(cedar, dale) == [80, 80]


async def test_each_refused_bet_says_why(server, ring, ada):
    ash, birch, cedar, dale, _ = ring
    assert "no fighter yet" in (await ada.press("Bet on Ash")).text
    await create(ada, "Fir")
    assert "after 3 ranked fights" in (await ada.press("Bet on Ash")).text
    assert "only your own side" in (await ash.press("Bet on Birch")).text
    assert "up to 80 gp" in (await cedar.slash("arena bet", fighter="Ash", gold=81)).text
    assert "Did you mean Birch?" in (await cedar.slash("arena bet", fighter="Berch", gold=1)).text
    await cedar.slash("arena bet", fighter="Ash", gold=1)
    assert "one bet a fight" in (await cedar.press("Bet on Birch")).text
    await dale.press("Bet on Ash")
    await ready(ash, birch)
    assert "closed" in (await dale.press("5 gp")).text
    assert await gold(cedar, dale) == [79, 80]
