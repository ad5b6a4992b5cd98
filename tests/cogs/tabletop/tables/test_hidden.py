"""Nothing of a hidden table reaches another member unless its owner shows it."""

import pytest

from tests.cogs.server import controls_of, download, text_of
from tests.cogs.tabletop.tables.test_commands import create, rolled, upload


@pytest.fixture
async def hidden_table(ada):
    await create(ada, "Traitor", "The butler", hidden=True)


def seen_by(member):
    return "\n".join(map(text_of, member.messages()))


async def test_another_members_table_does_not_lead_to_it(hidden_table, ada, ben):
    await create(ben, "Weather", "Rain [Traitor]")
    await rolled(ben, "Weather")
    again = await ada.press("Roll again")
    assert not again.private
    assert "Rain \\[Traitor\\]" in again.text
    for private in (True, False):
        assert "butler" not in await rolled(ada, "Weather", private=private)


async def test_the_makers_open_table_leads_to_it_only_in_private(hidden_table, ada, ben):
    await create(ada, "Weather", "Rain [Traitor]")
    await rolled(ben, "Weather")
    for answer in (await ada.press("Roll again"), await ada.slash("table roll", name="Weather")):
        assert answer.private
        assert "Rain The butler" in answer.text
    assert "Rain \\[Traitor\\]" in await rolled(ada, "Weather", private=False)
    assert "butler" not in seen_by(ben)


async def test_showing_one_shows_only_what_its_own_rows_name(hidden_table, ada, ben):
    await create(ben, "Weather", "Rain [50x Traitor]")
    await create(ada, "Plot", "[Traitor] in [Weather]", hidden=True)
    await rolled(ada, "Plot", private=False)
    assert seen_by(ben).count("The butler") == 1


async def test_its_name_is_as_free_to_others_as_any_other(hidden_table, ada, ben):
    assert "Saved Traitor" in (await create(ben, "Traitor", "The cook")).text
    assert "The cook" in await rolled(ben, "Traitor")
    assert "The butler" in await rolled(ada, "Traitor")
    assert await ada.suggestions("table roll", "name", "trai") == ["Traitor"]
    await ada.slash("table show", name="Traitor")
    assert "already has an open table" in (await ada.press("Open to all")).text
    assert "already has an open table" in (await upload(ada, "Traitor", "The maid", hidden=False)).text
    await ben.slash("table show", name="Traitor")
    await ben.press("Hide")
    assert "The cook" in await rolled(ben, "Traitor")
    assert "The butler" in await rolled(ada, "Traitor")


async def test_a_loop_through_a_hidden_table_is_not_reported_and_its_roll_ends(ada, ben):
    await create(ada, "Traitor", "The butler [Weather]", hidden=True)
    await create(ada, "Road", "[Traitor]")
    saved = await create(ben, "Weather", "Rain [Road]")
    assert "Saved Weather" in saved.text
    assert "Traitor" not in saved.text
    assert "stand as written" in await rolled(ada, "Road")
    await ada.slash("table show", name="Traitor")
    assert "makes a loop" in (await ada.press("Open to all")).text


async def test_a_manager_deletes_it_without_learning_its_name(hidden_table, ada, host):
    assert await host.suggestions("table delete", "name") == ["[Hidden 1]"]
    assert "Traitor" not in (await host.slash("table delete", name="Traiter")).text
    assert f"<@{ada.id}>" in (await host.slash("table delete", name="[Hidden 1]")).text
    await host.press("Delete")
    assert "Traitor" not in seen_by(host)
    assert "no table" in await rolled(ada, "Traitor")


async def test_a_manager_cannot_confirm_a_guess_at_its_name(ada, host):
    await create(ada, "Other", "x", hidden=True)
    wrong_guess = await host.slash("table delete", name="Traitor")
    await ada.slash("table delete", name="Other")
    await ada.press("Delete")
    await create(ada, "Traitor", "The butler", hidden=True)
    assert (await host.slash("table delete", name="Traitor")).text == wrong_guess.text
    assert "go by a number" in wrong_guess.text


async def test_a_managers_hidden_table_is_not_mistaken_for_an_open_one_of_its_name(ben, host):
    await create(host, "Loot", "The crown", hidden=True)
    await create(ben, "Loot", "A rude word")
    await create(ben, "Chest", "[Loot]")
    [menu] = controls_of((await host.slash("table list")).messages[0])
    [open_one] = [one for one in menu.options if one.label == "Loot" and "hidden" not in one.description]
    await host.actor.select(host.messages()[0], [open_one.value], custom_id=menu.custom_id)
    assert "save over that one" in (await host.press("Edit")).text
    assert await host.suggestions("table delete", "name", "lo") == ["Loot", "Loot [Open]"]
    assert "named in **Chest**" in (await host.slash("table delete", name="Loot [Open]")).text
    await host.press("Delete")
    assert "no table" in await rolled(ben, "Loot")
    assert "The crown" in await rolled(host, "Loot")


async def test_an_old_button_does_not_tell_that_a_table_was_hidden(ada, ben, host):
    await create(ada, "Road", "Rain")
    await upload(host, "Road", "Sun")
    await rolled(ben, "Road")
    await ada.slash("table show", name="Road")
    await ada.press("Hide")
    for member, label in ((host, "Replace"), (ben, "Roll again")):
        assert "replaced or deleted" in (await member.press(label)).text


async def test_a_private_roll_goes_to_the_dm_only_from_a_seat(hidden_table, server, ada, host):
    async def dms_copy():
        await host.slash("session log")
        return (await download((await host.press("DM's copy")).messages[0])).decode()

    await host.slash("session start")
    assert "DM" not in await rolled(ada, "Traitor")
    await ada.slash("check", what="stealth", private=True)
    assert "DM: open" not in host.buttons()
    assert "[secret]" not in await dms_copy()
    await ada.slash("character roll", name="Tamsin")
    await ada.slash("session join")
    assert "The DM's log has this too" in await rolled(ada, "Traitor")
    assert "The butler" in await dms_copy()
