"""Keeps each match's public board up to date.

It works through interaction tokens where it can, since Discord's global rate limit does not count those.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple, Protocol

import aiohttp
import discord

from bot.hosting.presenter import Placement, Snapshot, Undelivered
from cogs.core.cards import Card, reply, whisper, without_controls

log = logging.getLogger(__name__)

TOKEN_LIFE = timedelta(minutes=14)
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE = 10003, 10008
UNDELIVERED = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

AnyInteraction = discord.Interaction[Any]
Receipt = Callable[[Snapshot[Any], Snapshot[Any] | None], Card | None]
"""Takes the match after and before an action, and gives the private answer, if the board is not answer enough."""


class Face(Protocol):
    """How one game looks."""

    def board(self, match: Snapshot[Any]) -> Card: ...

    def keepsake(self, match: Snapshot[Any]) -> Card:
        """What a board is left as once a newer one stands below it."""


class Handle(NamedTuple):
    """An interaction whose token can edit a board."""

    interaction: AnyInteraction
    message_id: int
    is_follow_up: bool = False

    async def edit(self, **changes: Any) -> None:
        if self.is_follow_up:
            await self.interaction.followup.edit_message(self.message_id, **changes)
        elif self.interaction.response.is_done():
            await self.interaction.edit_original_response(**changes)
        else:
            await self.interaction.response.edit_message(**changes)


@dataclass
class Boards:
    client: discord.Client
    faces: dict[str, Face] = field(default_factory=dict)
    handles: dict[int, Handle] = field(default_factory=dict)
    """By match. Only a shortcut: without one, the board is reached through its channel."""

    def handle(self, match: Snapshot[Any]) -> Handle | None:
        handle = self.handles.get(match.ref.id)
        fresh = handle and discord.utils.utcnow() - handle.interaction.created_at < TOKEN_LIFE
        return handle if handle and fresh and handle.message_id == match.placement.message_id else None

    def adopt(self, match: Snapshot[Any], click: AnyInteraction) -> bool:
        """Edit the board by this click's token from now on, if the click was on the board."""
        if click.message is None or click.message.id != match.placement.message_id:
            return False
        self.handles[match.ref.id] = Handle(click, click.message.id)
        return True


@dataclass
class BoardPresenter:
    """Shows one change of one match. With no interaction, it speaks for a timer."""

    boards: Boards
    interaction: AnyInteraction | None = None
    receipt: Receipt | Card | None = None
    post_here: bool = False
    """Post a new board where the interaction is, as for a match that it has just opened."""
    _is_acknowledged: bool = False

    async def stall(self) -> None:
        if self.interaction and not self.interaction.response.is_done():
            try:
                # A command's next message takes the place of "thinking", and is private if that was.
                await self.interaction.response.defer(ephemeral=bool(self.receipt) or not self.post_here)
            except UNDELIVERED as error:
                log.warning("Could not ask a member to wait: %s", error)

    async def present(self, match: Snapshot[Any], before: Snapshot[Any] | None) -> Placement | None:
        face = self.boards.faces[match.game]
        card = face.board(match)
        if not self._is_acknowledged:  # A click that ends a match goes on to show its sequel.
            self._is_acknowledged = True
            await self._acknowledge(match, self.receipt(match, before) if callable(self.receipt) else self.receipt)
        try:
            if match.shown_page == match.page and not self.post_here:
                return None if await self._edit(match, card.for_edit) else await self._post(match, card)
            if before and before.page == match.shown_page:
                await self._edit(match, face.keepsake(before).for_edit)
            elif old_board := await self._fetch(match):
                await self._edit(match, partial(without_controls, old_board))
            return await self._post(match, card)
        finally:
            if match.deadline is None:
                self.boards.handles.pop(match.ref.id, None)

    async def _acknowledge(self, match: Snapshot[Any], receipt: Card | None) -> None:
        """Answer the interaction now, unless editing or posting the board will."""
        interaction = self.interaction
        if interaction is None:
            return
        try:
            if receipt:
                await whisper(interaction, receipt)
            elif not self.post_here and public_message(interaction):
                if self.boards.adopt(match, interaction):
                    return
                await self._retire_clicked(interaction)
        except UNDELIVERED as error:
            log.warning("Could not answer a click in match %s: %s", match.ref.id, error)

    async def _retire_clicked(self, click: AnyInteraction) -> None:
        """For a board that should have lost its buttons, such as one posted just before a crash."""
        await self.stall()
        # The click carries the board as it was, and after a double tap that is no longer how it is.
        board = await click.original_response()
        if any(isinstance(part, discord.ActionRow) for part in board.components):
            await click.edit_original_response(**without_controls(board))

    async def _fetch(self, match: Snapshot[Any]) -> discord.Message | None:
        channel_id, _, message_id = match.placement
        clicked = self.interaction.message if self.interaction else None
        if message_id is None or (clicked and clicked.id == message_id):
            return clicked if message_id else None
        try:
            return await self.boards.client.get_partial_messageable(channel_id).fetch_message(message_id)
        except UNDELIVERED:
            return None

    async def _edit(self, match: Snapshot[Any], changes: Callable[[], dict[str, Any]]) -> bool:
        """Returns false if the board is gone. Each attempt makes its own `changes`, since an upload uses up a file."""
        channel_id, _, message_id = match.placement
        if message_id is None:
            return False
        if handle := self.boards.handle(match):
            try:
                await handle.edit(**changes())
                return True
            except UNDELIVERED:
                del self.boards.handles[match.ref.id]
        board = self.boards.client.get_partial_messageable(channel_id).get_partial_message(message_id)
        try:
            await board.edit(**changes())
        except UNDELIVERED as error:
            if getattr(error, "code", None) in (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE):
                return False
            log.warning("Could not edit the board of match %s: %s", match.ref.id, error)
        return True

    async def _post(self, match: Snapshot[Any], card: Card) -> Placement:
        place = match.placement
        if self.post_here and self.interaction:
            place, voice = place_of(self.interaction), self.interaction
        elif handle := self.boards.handle(match):
            voice = handle.interaction
        elif self.interaction and self.interaction.channel_id == place.channel_id:
            voice = self.interaction
        else:
            return await self._send(match, card, place)
        is_follow_up = voice.response.is_done()
        try:
            message_id = await reply(voice, card)
        except UNDELIVERED:
            return await self._send(match, card, place)
        if message_id:
            self.boards.handles[match.ref.id] = Handle(voice, message_id, is_follow_up)
        return place._replace(message_id=message_id)

    async def _send(self, match: Snapshot[Any], card: Card, place: Placement) -> Placement:
        # The same nonce for the same post, so that a retry after a crash does not show the board twice.
        nonce = f"{hash((match.ref.id, match.page, match.placement.message_id or 0, place.channel_id)):x}"
        try:
            message = await self.boards.client.get_partial_messageable(place.channel_id).send(
                **card.for_send(), nonce=nonce
            )
        except UNDELIVERED as error:
            if isinstance(error, discord.Forbidden) and (card.picture or any(card.thumbnails)):
                # We may lack only Attach Files.
                return await self._send(match, replace(card, picture=None, thumbnails=()), place)
            if place.parent_id and not may_pass(error):  # The thread is deleted, locked or closed to us.
                return await self._send(match, card, Placement(place.parent_id))
            log.warning("Could not post the board of match %s: %s", match.ref.id, error)
            # A refusal will not pass by itself, so it is recorded, and the match's clock runs on.
            if not may_pass(error):
                return place._replace(message_id=None)
            raise Undelivered from error
        return place._replace(message_id=message.id)


def may_pass(error: Exception) -> bool:
    """Whether a failed request is worth trying again."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429


def public_message(interaction: AnyInteraction) -> discord.Message | None:
    """The message whose control was used, unless it is a private one."""
    return interaction.message if interaction.message and not interaction.message.flags.ephemeral else None


def place_of(interaction: AnyInteraction) -> Placement:
    assert interaction.channel_id
    channel = interaction.channel
    return Placement(interaction.channel_id, channel.parent_id if isinstance(channel, discord.Thread) else None)
