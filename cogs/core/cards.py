"""A message as plain data, and the ways to send one. A card is cut to fit, so none is refused for its size."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import discord

from cogs.core.text import clip

CONTENT_LIMIT = 2000
TEXT_LIMIT = 4000

Control = discord.ui.Button[Any] | discord.ui.Select[Any]


class Colour(IntEnum):
    INFO = 0x5865F2
    CALL = 0xE67E22
    PLAY = 0xC0392B
    DONE = 0xF1C40F
    PAST = 0x6D6F78


@dataclass(frozen=True)
class Card:
    """Short text alone goes out as an ordinary message; with a title or colour, as an embed."""

    text: str
    title: str = ""
    colour: Colour | None = None
    footer: str = ""
    rows: Sequence[Sequence[Control]] = ()
    pings: Sequence[int] = ()
    file: tuple[str, bytes] | None = None

    def for_edit(self) -> dict[str, Any]:
        """Arguments that replace all that a message held."""
        as_embed = self.title or self.colour or len(self.text) > CONTENT_LIMIT
        # A mention inside an embed notifies nobody.
        content = " ".join(f"<@{user_id}>" for user_id in self.pings) if as_embed else self.text
        return {
            "content": content or None,
            "embeds": [self._embed()] if as_embed else [],
            "view": self._view(),
            "allowed_mentions": discord.AllowedMentions(
                everyone=False, roles=False, replied_user=False, users=[discord.Object(id_) for id_ in self.pings]
            ),
        }

    def for_send(self) -> dict[str, Any]:
        arguments = {name: value for name, value in self.for_edit().items() if value}
        if self.file:
            name, data = self.file
            arguments["file"] = discord.File(io.BytesIO(data), name)
        return arguments

    def _embed(self) -> discord.Embed:
        embed = discord.Embed(
            title=clip(self.title, 256) or None,
            description=clip(self.text, TEXT_LIMIT),
            colour=int(self.colour or Colour.INFO),
        )
        return embed.set_footer(text=clip(self.footer, 1000)) if self.footer else embed

    def _view(self) -> discord.ui.View | None:
        if not any(self.rows):
            return None
        view = discord.ui.View(timeout=None)
        for number, row in enumerate(filter(None, self.rows)):
            for control in row:
                control.row = number
                view.add_item(control)
        # discord.py keeps every running view in memory. Ours need none: clicks are routed by their ids.
        view.stop()
        return view


async def reply(interaction: discord.Interaction[Any], card: Card, *, private: bool = False) -> int | None:
    """Send a new message, whether or not the interaction has been answered. Returns its id."""
    if interaction.response.is_done():
        message: discord.WebhookMessage = await interaction.followup.send(
            **card.for_send(), ephemeral=private, wait=True
        )
        return message.id
    return (await interaction.response.send_message(**card.for_send(), ephemeral=private)).message_id


async def replace(interaction: discord.Interaction[Any], card: Card) -> None:
    """Rewrite the message whose control was used."""
    if interaction.response.is_done():
        await interaction.edit_original_response(**card.for_edit())
    else:
        await interaction.response.edit_message(**card.for_edit())


async def whisper(interaction: discord.Interaction[Any], card: Card) -> None:
    """Answer privately: in place if the click came from a private message, so that they do not pile up."""
    if interaction.message and interaction.message.flags.ephemeral:
        await replace(interaction, card)
    else:
        await reply(interaction, card, private=True)
