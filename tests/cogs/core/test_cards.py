"""Cards that carry pictures and files."""

from dataclasses import replace

import discord
import pytest

from cogs.core.cards import Card, Picture, without_controls
from cogs.core.controls import button
from cogs.core.messages import Token
from cogs.games.pig.cards import PigRenderer
from tests.cogs.server import controls_of, parts_in, text_of

CARD = Card(
    "one\n\ntwo\n\nthree",
    "Title",
    rows=[[button("Go", "go")]],
    file=("notes.json", b"notes"),
    picture=Picture(b"chart", "A chart"),
    thumbnails=[Picture(b"ash", "Ash"), None, Picture(b"birch", "Birch"), Picture(b"spare", "No section")],
)
SHOWN = {"A chart": b"chart", "### Title\none: Ash": b"ash", "three: Birch": b"birch", "notes.json": b"notes"}


@pytest.fixture
def channel(server):
    return server.env.bot.get_channel(server.channel.id)


async def shown(message):
    files = {attachment.url: await attachment.read() for attachment in message.attachments}
    urls = {part.name: part.media.url for part in parts_in(message, discord.FileComponent)}
    for gallery in parts_in(message, discord.MediaGalleryComponent):
        urls[gallery.items[0].description] = gallery.items[0].media.url
    for section in parts_in(message, discord.SectionComponent):
        urls[f"{section.children[0].content}: {section.accessory.description}"] = section.accessory.media.url
    assert set(urls.values()) == set(files)
    return {what: files[url] for what, url in urls.items()}


async def test_files_come_with_a_send_and_come_and_go_with_edits(channel):
    message = await channel.send(**CARD.for_send())
    assert await shown(message) == SHOWN
    assert await shown(await message.edit(**Card("new", picture=Picture(b"2", "Two")).for_edit())) == {"Two": b"2"}
    assert await shown(await message.edit(**Card("bare").for_edit())) == {}
    assert await shown(await message.edit(**CARD.for_edit())) == SHOWN


async def test_a_card_that_loses_its_controls_keeps_its_files(channel):
    message = await channel.send(**CARD.for_send())
    changes = without_controls(message)
    assert str(changes["view"].to_components()).count("attachment://") == len(SHOWN)
    message = await message.edit(**changes)
    assert not controls_of(message)
    assert await shown(message) == SHOWN


@pytest.mark.parametrize(("sections", "row_count", "kept"), [(12, 0, 7), (10, 0, 8), (3, 5, 1), (30, 5, 0)])
async def test_thumbnails_give_way_to_text_and_to_discords_limits(channel, sections, row_count, kept):
    rows = [[button("x", f"x:{row}:{place}") for place in range(5)] for row in range(row_count)]
    picture = Picture(b"png", "long " * 999)
    text = "\n\n".join(["part"] * sections)
    card = Card(text, "Title", rows=rows, file=("a.txt", b"a"), picture=picture, thumbnails=[picture] * sections)
    message = await channel.send(**card.for_send())
    assert text_of(message).count("part") == sections
    assert len(parts_in(message, discord.SectionComponent)) == kept


async def test_a_board_uploads_its_picture_afresh_when_the_first_way_to_edit_it_fails(server, ada, ben, monkeypatch):
    async def lose_the_upload(_, **changes):
        changes["attachments"][0].fp.read()
        raise OSError

    class WithPicture(PigRenderer):
        def board(self, match):
            return replace(super().board(match), picture=Picture(b"pig", "A pig"))

    server.env.bot.boards.renderers["pig"] = WithPicture()
    await ada.slash("pig play")
    monkeypatch.setattr(Token, "edit", lose_the_upload)
    await ben.actor.click(server.public()[-1], label="Accept")
    assert "2 of 8" in server.board
    assert await shown(server.public()[-1]) == {"A pig": b"pig"}
