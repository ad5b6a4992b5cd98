"""Long lists, a page at a time."""

from typing import Any

import discord

from bot.core.paging import Page
from cogs.core.cards import Card, Control, replace, reply_privately
from cogs.core.controls import address, button


def pager(page: Page[Any], route: str, *arguments: object) -> list[Control]:
    """Buttons that call `route` with the arguments and then a page number."""
    if page.count == 1:
        return []
    return [
        button("Previous", address(route, *arguments, page.number - 1), enabled=page.number > 0),
        button("Next", address(route, *arguments, page.number + 1), enabled=page.number + 1 < page.count),
    ]


def page_label(page: Page[Any]) -> str:
    return f"Page {page.number + 1} of {page.count}" if page.count > 1 else ""


async def turn_page(interaction: discord.Interaction[Any], card: Card) -> None:
    """Whoever asked for a list turns its pages. Anyone else gets a copy of their own."""
    origin = interaction.message and interaction.message.interaction_metadata
    if origin and origin.user.id == interaction.user.id:
        await replace(interaction, card)
    else:
        await reply_privately(interaction, card)
