"""A message as plain data, and the ways to send one. A card is cut to fit, so none is refused for its size."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import discord
from discord import ui

from cogs.core.text import clip, mention

CONTENT_LIMIT = 2000
TEXT_LIMIT = 4000
MOST_COMPONENTS = 40

Control = ui.Button[Any] | ui.Select[Any]


class Colour(IntEnum):
    INFO = 0x5865F2
    CALL = 0xE67E22
    PLAY = 0xC0392B
    DONE = 0xF1C40F
    PAST = 0x6D6F78


@dataclass(frozen=True)
class Card:
    """With a title or colour it is drawn as a panel, in which blank lines part the sections."""

    text: str
    title: str = ""
    colour: Colour | None = None
    footer: str = ""
    rows: Sequence[Sequence[Control]] = ()
    pings: Sequence[int] = ()
    file: tuple[str, bytes] | None = None

    def for_send(self) -> dict[str, Any]:
        if self.title or self.colour or self.pings or any(self.rows) or len(self.text) > CONTENT_LIMIT:
            return {"view": self._layout(), "allowed_mentions": self._mentions()}
        # Bare text goes as an ordinary message, which Discord can search, quote and show in a notification.
        file = {"file": discord.File(io.BytesIO(self.file[1]), self.file[0])} if self.file else {}
        return {"content": self.text, **file}

    def for_edit(self) -> dict[str, Any]:
        """Always a layout, since a message that has been one can never be anything else."""
        return {"content": None, "view": self._layout(), "allowed_mentions": self._mentions()}

    def _mentions(self) -> discord.AllowedMentions:
        users = [discord.Object(user_id) for user_id in self.pings]
        return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)

    def _layout(self) -> ui.LayoutView:
        call = " ".join(map(mention, self.pings))
        heading = self.title and f"### {clip(self.title, 200)}\n"
        small_print = self.footer and f"\n-# {clip(self.footer, 300)}"
        text = heading + clip(self.text, TEXT_LIMIT - len(call + heading + small_print)) + small_print
        parts: list[ui.Item[Any]] = [ui.TextDisplay(call)] if call else []
        rows: list[ui.Item[Any]] = [ui.ActionRow(*row) for row in self.rows if row]
        if self.title or self.colour:
            room = MOST_COMPONENTS - len(parts) - 1 - len(rows) - sum(map(len, self.rows))
            parts.append(_panel(text, self.colour or Colour.INFO, room))
        else:
            parts.append(ui.TextDisplay(text))
        return _unmanaged(parts + rows)


def _panel(text: str, colour: Colour, room: int) -> ui.Container[Any]:
    """`room` is how many components it may hold. The last section takes in all that would not fit."""
    panel: ui.Container[Any] = ui.Container(accent_colour=int(colour))
    for section in filter(str.strip, text.split("\n\n", (room - 1) // 2)):
        if panel.children:
            panel.add_item(ui.Separator())
        panel.add_item(ui.TextDisplay(section))
    return panel


def without_controls(message: discord.Message) -> dict[str, Any]:
    """Arguments for an edit that leaves a card as it is, but for its buttons and menus."""
    parts = ui.LayoutView.from_message(message).children
    view = _unmanaged([part for part in parts if not isinstance(part, ui.ActionRow)])
    return {"view": view, "allowed_mentions": discord.AllowedMentions.none()}


def _unmanaged(parts: list[ui.Item[Any]]) -> ui.LayoutView:
    view = ui.LayoutView(timeout=None)
    for part in parts:
        view.add_item(part)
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
