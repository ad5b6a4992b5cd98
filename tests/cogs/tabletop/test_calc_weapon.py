from bot.tabletop.calculators import weapons
from cogs.tabletop.calculators import weapon_cards


async def test_a_weapon_by_name_or_mult_and_the_way_back(ada):
    javelin = await ada.slash("calc weapon", name="javelin")
    assert javelin.private
    for words in ("**1d6-1** at ST 9", ".2709 × 9 → 2.4", "**Thrown**", "The Fantasy Trip"):
        assert words in javelin.text
    assert "In the table: Javelin" in (await ada.slash("calc weapon", mult="0,2709")).text
    cutlass = await ada.slash("calc weapon", mult=".5010", st=23, share=True)
    assert not cutlass.private
    assert "**3d6+1** at ST 23" in cutlass.text
    assert "ST 7 is **below the minimum**" in (await ada.slash("calc weapon", name="cutlass", st=7)).text
    crossbow = (await ada.slash("calc weapon", name="crossbow")).text
    assert "**missile weapon** all the same" in crossbow
    assert "**Range only**" in crossbow
    back = (await ada.slash("calc weapon", damage="2-2", st=10)).text
    assert "MULT .5010" in back
    assert "unfolds as 1d6+2" in back


async def test_comparing_and_ranking(server, ada, ben):
    assert await ada.suggestions("calc weapon", "name", "mace, cutl") == ["mace, Cutlass"]
    text = (await ada.slash("calc weapon", name="claymore, dagger, mace", mult=".5010", st=12)).text
    assert [line for line in text.splitlines() if line[0].isalpha()] == [
        "Mace · **2d6-1**",
        "MULT · **2d6-1**",
        "Dagger · **1d6**",
        "Claymore · **needs ST 16**",
    ]
    first = (await ada.slash("calc weapon", st=12, share=True)).text
    assert first.splitlines()[1].startswith("Cestus")
    await server.restart()
    theirs = await ben.press("Next")
    assert theirs.private
    assert "Page 2 of" in theirs.text
    assert server.board == first


async def test_refusals_say_what_to_do(ada):
    for options, words in [
        ({}, "Give a weapon's name"),
        ({"name": "mace, javlin"}, "Did you mean Javelin?"),
        ({"name": "x" * 6000}, "no weapon called"),
        ({"name": "mace," * 11}, "up to 10"),
        ({"st": 1}, "needs ST 2"),
        ({"damage": "2d6"}, "minimum ST as st"),
        ({"damage": "2d6", "st": 9, "name": "mace"}, "no name or mult"),
    ]:
        answer = await ada.slash("calc weapon", share=True, **options)
        assert words in answer.text
        assert answer.private


def test_every_row_has_a_card():
    for weapon in weapons.table():
        for st in (None, 1, 99):
            assert f"minimum ST {weapon.mult.minimum_st}" in weapon_cards.weapon_details([weapon], st).text
