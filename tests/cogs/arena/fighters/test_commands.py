import pytest

from tests.cogs.server import controls_of

pytestmark = pytest.mark.usefixtures("scripted_rules")


async def create(member, name, class_="Warrior"):
    return await member.slash("fighter create", name=name, **{"class": class_})


async def test_names_are_unique_in_a_server_however_they_are_spelled(ada, ben):
    await create(ada, "Zoë")
    assert "already has a fighter called Zoë" in (await create(ben, " ZOE ")).text


@pytest.mark.parametrize(
    ("typed", "reply"),
    [
        ("ranger / cleric", "Ranger/Cleric"),
        ("Mage: Frail, with", "Apprentice Mage"),
        ("Warior", "Did you mean Warrior?"),
    ],
)
async def test_a_class_is_understood_or_suggested(ada, typed, reply):
    assert reply in (await create(ada, "Ash", typed)).text


async def test_specs_are_named_only_to_their_owner_in_private(ada, ben):
    await create(ada, "Ash")
    own = await ada.slash("fighter sheet")
    assert own.private
    assert "Talisman" in own.text
    shared, peeked = await ada.slash("fighter sheet", share=True), await ben.slash("fighter sheet", name="ash")
    assert not shared.private
    assert all("Items packed: 2" in sheet.text and "Talisman" not in sheet.text for sheet in (shared, peeked))


async def test_switching_listing_and_suggesting(ada, ben):
    await create(ada, "Ash")
    await create(ada, "Élan", "Mage")
    await create(ben, "Elm_%")
    assert "**Élan** · active" in (await ada.slash("fighter list")).text
    await ada.slash("fighter use", name="ash")
    assert "**Ash** · active" in (await ada.slash("fighter list")).text
    assert await ada.suggestions("fighter use", "name", "el") == ["Élan"]
    assert await ada.suggestions("fighter sheet", "name", "el") == ["Élan", "Elm_%"]
    assert await ada.suggestions("fighter sheet", "name", "%") == ["Elm_%"]
    assert "You have no fighter called" in (await ada.slash("fighter use", name="Elm_%")).text


async def test_retiring_asks_first_and_frees_the_name(server, ada, ben):
    await create(ada, "Ash")
    assert "for good?" in (await ada.slash("fighter retire")).text
    assert "Ash" in (await ben.slash("arena standings")).text
    await server.restart()
    assert "has retired" in (await ada.press("Retire")).text
    offer = await ada.slash("fighter sheet")
    assert "no fighter yet" in offer.text
    assert [control.label for control in controls_of(offer.messages[0])] == ["Fight now"]
    assert "Apprentice Warrior" in (await create(ben, "Ash")).text


async def test_long_standings_have_pages_that_only_the_asker_turns_in_public(server, ada, ben):
    for number in range(11):
        await create(server.join(f"member{number}"), f"Fighter {number}")
    assert "Page 1 of 2" in (await ada.slash("arena standings")).text
    assert (await ben.press("Next")).private
    assert "Page 1 of 2" in server.board
    await ada.press("Next")
    assert "`11` **Fighter 10**" in server.board
