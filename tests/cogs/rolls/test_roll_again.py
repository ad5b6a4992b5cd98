import re

import discord

from bot.db.protocols import Reader
from cogs.rolls.cards import rolls_shown
from tests.cogs.rolls.test_dice import totals
from tests.cogs.server import controls_of, parts_in


async def test_anyone_rolls_the_same_dice_again_under_their_own_name(ada, ben):
    await ada.slash("macro save", name="bow", expression="d20*0+7 at 12:30")
    await ben.slash("macro save", name="bow", expression="1")
    await ada.slash("roll", expression="bow", mode="advantage")
    for _ in range(2):
        answer = await ben.press("Roll again")
        assert answer.text.startswith(f"<@{ben.id}> rolled again\nbow · at 12:30\n`2d20kh1 * 0 + 7`\n**7**")
        assert not answer.private


async def test_a_private_roll_stays_private(ada, ben):
    await ada.slash("roll", expression="d6", private=True)
    assert (await ada.press("Roll again")).private
    assert ben.buttons() == []


async def test_rolls_of_any_length_outlive_a_restart(server, ada):
    comments = ["x" * 80, "x" * 81, "x" * 82, "🎲" * 60, "x:" * 497]
    firsts = [await ada.slash("roll", expression=f"5d1 # {comment}") for comment in comments]
    await server.restart()
    for first, comment in zip(firsts, comments, strict=True):
        [message] = first.messages
        await ada.actor.click(message, custom_id=controls_of(message)[0].custom_id)
        assert f"rolled again\n{comment}\n`5d1`" in server.board


async def test_an_everyday_roll_asks_nothing_of_the_database(server, ada, monkeypatch):
    await ada.slash("roll", expression="d6")  # The server's settings are read once.
    store = server.env.bot.store
    transactions = store.transactions
    monkeypatch.delattr(Reader, "all")
    assert totals(await ada.slash("roll", expression="2d1+5 sword at the goblin; 3x 1d1")) == [7, 1, 1, 1]
    assert totals(await ada.press("Roll again")) == [7, 1, 1, 1]
    assert await ada.suggestions("roll", "expression", "2d6+1 fire") == []
    assert store.transactions == transactions


async def test_luck_is_asked_about_the_totals_that_were_shown(ada, ben, inline_workers):
    notation = "d20+5 # **99**; 2x -d6[ice]"
    await ada.slash("roll", expression=notation, mode="advantage")
    again = await ben.press("Roll again")
    first, *others = totals(again)
    assert rolls_shown(again.messages[0], notation, "advantage") == [("2d20kh1 + 5", [first]), ("-1d6[ice]", others)]
    luck = await ada.press("How lucky?")
    assert "2d20kh1 + 5" in luck.text
    assert [int(total) for total in re.findall(r"(?m)^\*\*(-?\d+)\*\*", luck.text)] == [first, *others]

    many = await ada.slash("roll", expression="100x 20d100")
    assert rolls_shown(many.messages[0], "100x 20d100", None) == [("20d100", totals(many))]

    notation = ";".join(["9999999*9999999*d1#" + "*" * 9] * 10 + ["90x d1*" + "9" * 18])
    bare = await ada.slash("roll", expression=notation)
    shown = [total for roll in rolls_shown(bare.messages[0], notation, None) for total in roll.totals]
    assert shown == [9999999**2] * 10 + [10**18 - 1] * 90
    assert "←" not in bare.text

    await ada.slash("roll", expression="+".join("1" * 400))
    assert "too long" in (await ada.press("How lucky?")).text


async def test_how_lucky_answers_in_private(ada, ben):
    await ada.slash("roll", expression="3d1; 2d1")
    answer = await ben.press("How lucky?")
    assert answer.private
    assert "**3** was certain" in answer.text


async def test_how_lucky_calls_no_estimate_certain(ada):
    await ada.slash("roll", expression="1000d6dl1 > 1000")
    answer = await ada.press("How lucky?")
    assert "was certain" not in answer.text
    assert "This high or higher: about **100.0%** ±" in answer.text


async def test_how_lucky_has_room_for_its_last_roll(ada):
    await ada.slash("roll", expression=";".join([f"12x 8d6 * {10**15} # {'*' * 80}"] * 8))
    text = (await ada.press("How lucky?")).text
    assert text.count("`8d6 * ") == 8
    assert text.endswith(" more")


async def test_how_lucky_charts_a_single_roll(ada):
    for expression, charts in (("3x 2d6", 1), ("d20; 2d6", 0)):
        await ada.slash("roll", expression=expression)
        [message] = (await ada.press("How lucky?")).messages
        assert len(parts_in(message, discord.components.MediaGalleryComponent)) == charts
