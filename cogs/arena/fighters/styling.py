"""A fighter's portrait and lines, as their owner sees and changes them."""

import discord

from bot.arena.fighters.rules import Fighter, Style
from bot.arena.fighters.service import MAX_UPLOAD_SIZE
from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from cogs.arena.duels.entrances import portrait
from cogs.core.cards import Card, Colour
from cogs.core.client import Interaction
from cogs.core.controls import address, button
from cogs.core.text import paragraphs, plain
from cogs.core.uploads import download

ASK_TO_REMOVE = "fighter.unstyle"
PARTS = {"portrait": "portrait", "entrance": "entrance line", "victory": "victory line"}


def style_card(fighter: Fighter, style: Style) -> Card:
    lines = [
        f"**{label}**\n" + (f"*{plain(line)}*" if line else "-# None yet")
        for label, line in (("Entrance line", style.entrance), ("Victory line", style.victory))
    ]
    shown = "Shown when a fight is announced, and when you win." if style.portrait else "No portrait yet."
    remove = [
        button(f"Remove {name}", address(ASK_TO_REMOVE, fighter.id, part))
        for part, name in PARTS.items()
        if getattr(style, part)
    ]
    footer = "The options of /fighter style change these."
    thumbnails = [portrait(fighter.name, style.portrait)]
    return Card(paragraphs(shown, *lines), plain(fighter.name), Colour.INFO, footer, [remove], thumbnails=thumbnails)


async def picture_from(workers: Workers, interaction: Interaction, upload: discord.Attachment) -> bytes:
    if not 0 < upload.size <= MAX_UPLOAD_SIZE:
        raise Refusal(f"A portrait must be a picture of up to {MAX_UPLOAD_SIZE // 2**20} MB.")
    return await download(workers, interaction, upload)
