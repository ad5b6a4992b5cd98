"""Keeps each match's public board up to date.

It works through interaction tokens where it can, since Discord's global rate limit does not count those, and
they work in a private channel or thread that the bot cannot view.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple, Protocol

import discord

from bot.live.delivery import NoAccess, Placement, Undelivered, Uneditable
from bot.matches.presenter import MatchRef, Snapshot
from cogs.core.cards import Card, defer, reply, reply_privately, without_controls
from cogs.core.failures import MISSING_ACCESS, UNDELIVERED, cause, is_edit_limit, is_transient, undelivered
from cogs.core.places import Places

log = logging.getLogger(__name__)

TOKEN_LIFE = timedelta(minutes=14)
TOKEN_TIMEOUT = 5
"""Seconds. discord.py sleeps through any Retry-After on a token, and the match would take no clicks meanwhile."""

AnyInteraction = discord.Interaction[Any]
Receipt = Callable[[Snapshot[Any], Snapshot[Any] | None], Card | None]
"""Takes the match after and before an action, and gives the private answer, if the board is not answer enough."""


class BoardRenderer(Protocol):
    """How one game looks."""

    def board(self, match: Snapshot[Any]) -> Card: ...

    def final_card(self, match: Snapshot[Any]) -> Card:
        """What a board is left as once a newer one stands below it."""


class Handle(NamedTuple):
    """An interaction whose token can edit a live message: a board, a tracker or a session's card."""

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

    async def delete(self) -> None:
        if self.is_follow_up:
            await self.interaction.followup.delete_message(self.message_id)
        else:
            await self.interaction.delete_original_response()

    @property
    def is_fresh(self) -> bool:
        return discord.utils.utcnow() - self.interaction.created_at < TOKEN_LIFE


@dataclass
class Boards:
    client: discord.Client
    places: Places
    renderers: dict[str, BoardRenderer] = field(default_factory=dict)
    handles: dict[int, Handle] = field(default_factory=dict)
    """By message, oldest first. Without one, a message is reached through its channel."""
    refused: dict[MatchRef, int] = field(default_factory=dict)
    """The channel of each board that the bot was not allowed to post. An interaction there can post it."""
    arriving: set[int] = field(default_factory=set)
    """The shards that have just connected. Their servers are all marked unavailable until Discord has sent them."""

    def is_away(self, server_id: int) -> bool:
        """Whether we have been removed from the server, or it is in an outage."""
        server = self.client.get_guild(server_id)
        return server is None or (server.unavailable and server.shard_id not in self.arriving)

    def channel(self, match: Snapshot[Any], channel_id: int) -> discord.PartialMessageable:
        if self.is_away(match.ref.server_id):
            raise NoAccess
        return self.client.get_partial_messageable(channel_id)

    def drop_handles(self, server_id: int) -> None:
        self.handles = {id_: one for id_, one in self.handles.items() if one.interaction.guild_id != server_id}

    def handle(self, message_id: int | None) -> Handle | None:
        handle = self.handles.get(message_id or 0)
        return handle if handle and handle.is_fresh else None

    def forget(self, message_id: int | None) -> None:
        self.handles.pop(message_id or 0, None)

    def adopt(self, click: AnyInteraction, message_id: int | None) -> bool:
        """Edit the message by this click's token from now on, if the click was on it."""
        if click.message is None or click.message.id != message_id:
            return False
        self._keep(Handle(click, click.message.id))
        return True

    async def post(self, interaction: AnyInteraction, card: Card) -> int | None:
        """A public reply, which this interaction's token can then edit. Returns its id."""
        is_follow_up = interaction.response.is_done()
        if message_id := await reply(interaction, card):
            self._keep(Handle(interaction, message_id, is_follow_up))
        return message_id

    async def rewrite(self, channel_id: int, message_id: int, card: Card | None) -> None:
        """By a token if one works, or else through the channel, whose errors it raises. With no card, delete it."""
        if handle := self.handle(message_id):
            with suppress(*UNDELIVERED):
                async with asyncio.timeout(TOKEN_TIMEOUT):
                    await (handle.edit(**card.for_edit()) if card else handle.delete())
                    return
        message = self.client.get_partial_messageable(channel_id).get_partial_message(message_id)
        await (message.edit(**card.for_edit()) if card else message.delete())

    def _keep(self, handle: Handle) -> None:
        self.forget(handle.message_id)
        while (oldest := next(iter(self.handles.values()), None)) and not oldest.is_fresh:
            self.forget(oldest.message_id)
        self.handles[handle.message_id] = handle


@dataclass
class BoardPresenter:
    """Shows one change of one match. With no interaction, it speaks for a timer."""

    boards: Boards
    interaction: AnyInteraction | None = None
    receipt: Receipt | Card | None = None
    post_here: bool = False
    """Post a new board where the interaction is, as for a match that it has just opened."""
    _is_acknowledged: bool = False
    _failed: AnyInteraction | None = None
    """Its token is not tried a second time."""
    _voice: AnyInteraction | None = None
    """The token of the last board. A timer posts that match's sequel with it."""

    async def defer(self) -> None:
        if self.interaction and not self.interaction.response.is_done():
            async with self._by_token(self.interaction):
                await defer(self.interaction, private=bool(self.receipt) or not self.post_here)

    async def present(self, match: Snapshot[Any], before: Snapshot[Any] | None) -> Placement | None:
        renderer = self.boards.renderers[match.game]
        card = renderer.board(match)
        if not self._is_acknowledged:  # A click that ends a match goes on to show its sequel.
            self._is_acknowledged = True
            await self._acknowledge(match, self.receipt(match, before) if callable(self.receipt) else self.receipt)
        self.boards.refused.pop(match.ref, None)
        posted = None
        try:
            if match.shown_page == match.page and not self.post_here:
                posted = await self._refresh(match, card)
                return posted
            with suppress(Undelivered):  # An old board that keeps its buttons loses them at the next click.
                if before and before.page == match.shown_page:
                    await self._edit(match, renderer.final_card(before))
                elif old_board := await self._fetch(match):
                    await self._edit(match, old_board)
            posted = await self._post(match, card)
            return posted
        finally:
            if posted or match.deadline is None:
                self.boards.forget(match.placement.message_id)
            if posted and match.deadline is None:
                self.boards.forget(posted.message_id)

    async def _refresh(self, match: Snapshot[Any], card: Card) -> Placement | None:
        """Edit the board, or post it again if that cannot be done."""
        try:
            return None if await self._edit(match, card) else await self._post(match, card)
        except _EditLimit:
            posted = await self._post(match, replace(card, silent=True))
        assert match.placement.message_id
        with suppress(*UNDELIVERED):
            await self.boards.rewrite(match.placement.channel_id, match.placement.message_id, None)
        return posted

    @asynccontextmanager
    async def _by_token(self, interaction: AnyInteraction) -> AsyncIterator[None]:
        """A failure ends the block, and the caller goes on without the token."""
        try:
            async with asyncio.timeout(TOKEN_TIMEOUT):
                yield
        except UNDELIVERED as error:
            self._failed = interaction
            log.warning("Could not answer through interaction %s: %s", interaction.id, cause(error))

    async def _acknowledge(self, match: Snapshot[Any], receipt: Card | None) -> None:
        """Answer the interaction now, unless editing or posting the board will."""
        interaction = self.interaction
        if interaction is None or interaction is self._failed:
            return
        async with self._by_token(interaction):
            if receipt:
                await reply_privately(interaction, receipt)
            elif (
                not self.post_here
                and public_message(interaction)
                and not self.boards.adopt(interaction, match.placement.message_id)
            ):
                await retire_clicked(interaction)

    async def _fetch(self, match: Snapshot[Any]) -> discord.Message | None:
        channel_id, _, message_id = match.placement
        clicked = self.interaction.message if self.interaction else None
        if message_id is None or (clicked and clicked.id == message_id):
            return clicked if message_id else None
        try:
            return await self.boards.channel(match, channel_id).fetch_message(message_id)
        except UNDELIVERED:
            return None

    async def _edit(self, match: Snapshot[Any], content: Card | discord.Message) -> bool:
        """Returns false if the board is gone or cannot be changed. A message stays as it is, but for its controls."""
        channel_id, _, message_id = match.placement
        if message_id is None:
            return False
        # Each attempt makes its own changes, since an upload uses up a file.
        changes = content.for_edit if isinstance(content, Card) else partial(without_controls, content)
        if (handle := self.boards.handle(message_id)) and handle.interaction is not self._failed:
            self._voice = handle.interaction
            async with self._by_token(handle.interaction):
                await handle.edit(**changes())
                return True
        self.boards.forget(message_id)
        try:
            await self.boards.channel(match, channel_id).get_partial_message(message_id).edit(**changes())
        except UNDELIVERED as error:
            if isinstance(content, Card) and (bare := _without_pictures(content, error)):
                return await self._edit(match, bare)
            log.warning("Could not edit the board of match %s: %s", match.ref.id, cause(error))
            if is_edit_limit(error, message_id):
                raise _EditLimit from error
            if is_transient(error):
                raise undelivered(error) from error
            return False
        return True

    async def _post(self, match: Snapshot[Any], card: Card) -> Placement:
        place, voice = match.placement, None
        if self.post_here and self.interaction:
            place, voice = place_of(self.interaction), self.interaction
        elif handle := self.boards.handle(place.message_id):
            voice = handle.interaction
        elif self.interaction and self.interaction.channel_id == place.channel_id:
            voice = self.interaction
        elif self._voice and self._voice.channel_id == place.channel_id:
            voice = self._voice
        if self.interaction and (match.shown_page, match.placement.channel_id) == (match.page, place.channel_id):
            card = replace(card, silent=True)  # This page has called its players, and anyone can bring a board back.
        if voice and voice is not self._failed:
            async with self._by_token(voice):
                return place._replace(message_id=await self.boards.post(voice, card))
        return await self._send(match, card, place)

    async def _send(self, match: Snapshot[Any], card: Card, place: Placement) -> Placement:
        # The same nonce for the same post, so that a retry after a crash does not show the board twice.
        nonce = f"{hash((match.ref.id, match.page, match.placement.message_id or 0, place.channel_id)):x}"
        try:
            message = await self.boards.channel(match, place.channel_id).send(**card.for_send(), nonce=nonce)
        except UNDELIVERED as error:
            if bare := _without_pictures(card, error):
                return await self._send(match, bare, place)
            is_hidden = getattr(error, "code", None) == MISSING_ACCESS
            if not (is_transient(error) or is_hidden) and (parent_id := await self.boards.places.public_parent(place)):
                return await self._send(match, card, Placement(parent_id))  # The thread is deleted or locked.
            log.warning("Could not post the board of match %s: %s", match.ref.id, cause(error))
            if isinstance(error, discord.Forbidden):
                self.boards.refused[match.ref] = match.placement.channel_id
            if is_hidden and match.shown_page == match.page and not self.boards.places.is_locked_out(place):
                raise Uneditable from error
            raise undelivered(error) from error
        return place._replace(message_id=message.id)


class _EditLimit(Undelivered):
    """The board is too old for so many edits."""


async def retire_clicked(click: AnyInteraction) -> None:
    """For a message that should have lost its buttons, such as a board posted just before a crash."""
    await defer(click)
    # The click carries the message as it was, and after a double tap that is no longer how it is.
    message = await click.original_response()
    if any(isinstance(part, discord.ActionRow) for part in message.components):
        await click.edit_original_response(**without_controls(message))


def _without_pictures(card: Card, error: Exception) -> Card | None:
    """What to try next, if we may lack only Attach Files."""
    worth_trying = isinstance(error, discord.Forbidden) and (card.picture or any(card.thumbnails))
    return replace(card, picture=None, thumbnails=()) if worth_trying else None


def public_message(interaction: AnyInteraction) -> discord.Message | None:
    """The message whose control was used, unless it is a private one."""
    return interaction.message if interaction.message and not interaction.message.flags.ephemeral else None


def place_of(interaction: AnyInteraction) -> Placement:
    assert interaction.channel_id
    channel = interaction.channel
    return Placement(interaction.channel_id, channel.parent_id if isinstance(channel, discord.Thread) else None)
