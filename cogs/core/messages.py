"""The one place that posts, edits and replaces a message that the bot keeps up to date.

It works through interaction tokens where it can. Discord's global rate limit does not count those, and they work in a
private channel or thread that the bot cannot view. When a token fails, it goes through the channel.
"""

import asyncio
import hashlib
import logging
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

import discord
from cachetools import TTLCache

from bot.live.delivery import NoAccess, Placement, Undelivered
from cogs.core.cards import Card, awaits_reply, defer, reply, without_controls
from cogs.core.failures import (
    MISSING_ACCESS,
    UNDELIVERED,
    cause,
    is_edit_limit,
    is_transient,
    may_have_landed,
    undelivered,
)
from cogs.core.places import Places, may_post_here

log = logging.getLogger(__name__)

TOKEN_LIFE = timedelta(minutes=14)
TOKEN_TIMEOUT = 5
"""Seconds. discord.py would sleep through any Retry-After on a token, and later changes would wait behind it."""
MAX_MESSAGES_SEARCHED = 300
CLOCK_SKEW_SECONDS = 30

AnyInteraction = discord.Interaction[Any]


class LiveMessage(NamedTuple):
    name: str
    """Such as "the board of match 12". It appears in the log, and no other message has the same."""
    server_id: int
    place: Placement
    version: int = 0
    """Tells apart the posts that may replace one message."""
    changed_at: float | None = None
    """The earliest time at which this version can have been posted. `None` if only this process can have."""

    def nonce(self, channel_id: int) -> int:
        """The same for every try at one post, in any process."""
        identity = f"{self.name}/{self.version}/{self.place.message_id}/{channel_id}"
        return int.from_bytes(hashlib.blake2b(identity.encode(), digest_size=8).digest())


class Token(NamedTuple):
    """An interaction that can edit one message."""

    interaction: AnyInteraction
    message_id: int
    is_follow_up: bool = False

    @property
    def is_fresh(self) -> bool:
        return discord.utils.utcnow() - self.interaction.created_at < TOKEN_LIFE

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


@dataclass
class Messages:
    """What the client remembers between one `MessageWriter` and the next."""

    client: discord.Client
    places: Places
    connected_at: float = 0
    """A change from before then may have been posted by the last process."""
    starting_shards: set[int] = field(default_factory=set)
    """The shards that have just connected. Their servers are all marked unavailable until Discord has sent them."""
    unconfirmed: dict[int, float] = field(default_factory=dict)
    """By nonce, when a post failed in a way that leaves open whether Discord took it."""
    _tokens: TTLCache[int, Token] = field(default_factory=lambda: TTLCache(math.inf, TOKEN_LIFE.total_seconds()))
    """By message id."""

    def is_unavailable(self, server_id: int) -> bool:
        """Whether the bot has been removed from the server, or the server is in an outage."""
        server = self.client.get_guild(server_id)
        return server is None or (server.unavailable and server.shard_id not in self.starting_shards)

    def keep_token(self, interaction: AnyInteraction, message_id: int, *, is_follow_up: bool = False) -> None:
        self._tokens[message_id] = Token(interaction, message_id, is_follow_up)

    def keep_click_token(self, click: AnyInteraction, message_id: int | None) -> bool:
        """Edit the message by this click's token from now on, if the click was on it."""
        if click.message is None or click.message.id != message_id:
            return False
        self.keep_token(click, click.message.id)
        return True

    def token(self, message_id: int | None) -> Token | None:
        token = self._tokens.get(message_id or 0)
        return token if token and token.is_fresh else None

    def has_token_of(self, interaction: AnyInteraction) -> bool:
        return any(token.interaction is interaction for token in self._tokens.values())

    def drop_token(self, message_id: int | None) -> None:
        self._tokens.pop(message_id or 0, None)

    def drop_tokens_in(self, server_id: int) -> None:
        for token in list(self._tokens.values()):
            if token.interaction.guild_id == server_id:
                self.drop_token(token.message_id)


class _EditLimit(Undelivered):
    """The message is too old for so many edits."""


class MessageWriter:
    """Makes the requests of one update, for an interaction or for a timer. Its caller keeps updates in order.

    What Discord does not take raises `Undelivered`, with Discord's error as its cause.
    """

    def __init__(self, messages: Messages, interaction: AnyInteraction | None = None) -> None:
        self._messages = messages
        self.interaction = interaction
        self._failed: set[AnyInteraction] = set()
        self._last_used: AnyInteraction | None = None
        """A timer posts a match's sequel with the token that edited its last board."""

    @property
    def can_answer(self) -> bool:
        """Whether there is an interaction, and its token has not failed."""
        return self.interaction is not None and self.interaction not in self._failed

    @asynccontextmanager
    async def answering(self, interaction: AnyInteraction) -> AsyncIterator[None]:
        """Wrap requests made with this token. A failure or a timeout ends the block, and retires the token."""
        try:
            async with asyncio.timeout(TOKEN_TIMEOUT):
                yield
        except UNDELIVERED as error:
            self._failed.add(interaction)
            log.warning("Could not answer through interaction %s: %s", interaction.id, cause(error))

    async def defer(self, *, private: bool = True) -> None:
        if self.interaction and self.can_answer:
            async with self.answering(self.interaction):
                await defer(self.interaction, private=private)

    async def update(self, message: LiveMessage, card: Card) -> Placement | None:
        """Edit the message. If it is gone or takes no more edits, post it again and return where."""
        try:
            if await self.edit(message, card):
                return None
        except _EditLimit:
            posted = await self.post(message, replace(card, silent=True))
            with suppress(Undelivered):
                await self.edit(message, None)
            return posted
        # Any member can bring a message back, and must not be able to repeat its pings.
        return await self.post(message, replace(card, silent=True) if self.interaction else card)

    async def retire(self, message: LiveMessage, final_card: Card | None) -> None:
        """Leave an old message as this card. With none, or if it takes no more edits, delete it."""
        try:
            await self.edit(message, final_card)
        except _EditLimit:
            await self.edit(message, None)

    async def remove_controls(self, message: LiveMessage) -> None:
        """Strip the buttons and menus from an old message whose card can no longer be drawn."""
        channel_id, _, message_id = message.place
        old = self.interaction.message if self.interaction else None
        if message_id is None:
            return
        if old is None or old.id != message_id:
            try:
                old = await self._channel(message, channel_id).fetch_message(message_id)
            except UNDELIVERED as error:
                if is_transient(error):
                    raise undelivered(error) from error
                return
        await self.edit(message, old)

    async def retire_clicked(self) -> None:
        """Strip the controls from the clicked message, which a crash or a failed edit has left behind."""
        if not (self.interaction and self.can_answer):
            return
        async with self.answering(self.interaction):
            await defer(self.interaction)
            with suppress(discord.NotFound):
                # The click carries the message as it was, which after a double tap is out of date.
                clicked = await self.interaction.original_response()
                if any(isinstance(part, discord.ActionRow) for part in clicked.components):
                    await self.interaction.edit_original_response(**without_controls(clicked))

    async def edit(self, message: LiveMessage, content: Card | discord.Message | None) -> bool:
        """Returns false if the message is gone or closed to the bot.

        A `discord.Message` leaves it as it is but for its controls, and `None` deletes it.
        """
        channel_id, _, message_id = message.place
        if message_id is None:
            return False
        if token := self._token(message_id):
            self._last_used = token.interaction
            async with self.answering(token.interaction):
                await _change(token, content)
                return True
        try:
            await _change(self._channel(message, channel_id).get_partial_message(message_id), content)
        except UNDELIVERED as error:
            if isinstance(content, Card) and (bare := _without_pictures(content, error)):
                return await self.edit(message, bare)
            log.warning("Could not edit %s: %s", message.name, cause(error))
            if content and is_edit_limit(error, message_id):
                raise _EditLimit from error
            if is_transient(error):
                raise undelivered(error) from error
            return False
        self._messages.drop_token(message_id)  # Only now: where the channel is closed, a retry needs the token.
        return True

    async def post(self, message: LiveMessage, card: Card) -> Placement:
        """Post it anew in its place. However often this is tried, it appears once."""
        return await self._post(message, card, message.place, self._poster(message.place))

    async def post_reply(
        self, message: LiveMessage, card: Card, place: Placement, *, unlinked: bool = False
    ) -> Placement:
        """As `post`, but in answer to the interaction, which is in that place.

        With `unlinked`, the message names neither the command nor its member, if the bot may post there by itself.
        """
        if unlinked and self.interaction and may_post_here(self.interaction):
            with suppress(Undelivered):
                return await self._post(message, card, place, None)
        return await self._post(message, card, place, self.interaction if self.can_answer else None)

    async def _post(self, message: LiveMessage, card: Card, place: Placement, by: AnyInteraction | None) -> Placement:
        nonce = message.nonce(place.channel_id)
        card = replace(card, marker=nonce)
        # A command must be answered at once, and by this post.
        message_id = None if by and awaits_reply(by) else await self._find_earlier_post(message, card, place)
        if message_id is None and by:
            async with self.answering(by):
                message_id = await self._reply(by, card)
            if by in self._failed:
                return await self._post(message, card, place, None)
        if message_id is None:
            return await self._send(message, card, place)
        self._messages.unconfirmed.pop(nonce, None)
        return place._replace(message_id=message_id)

    async def _reply(self, interaction: AnyInteraction, card: Card) -> int | None:
        is_follow_up = interaction.response.is_done()
        with self._recording_unconfirmed(card):
            message_id = await reply(interaction, card)
        if message_id:
            self._messages.keep_token(interaction, message_id, is_follow_up=is_follow_up)
        return message_id

    async def _send(self, message: LiveMessage, card: Card, place: Placement) -> Placement:
        try:
            with self._recording_unconfirmed(card):
                sent = await self._channel(message, place.channel_id).send(**card.for_send(), nonce=f"{card.marker:x}")
        except UNDELIVERED as error:
            if bare := _without_pictures(card, error):
                return await self._send(message, bare, place)
            thread_may_be_closed = not is_transient(error) and getattr(error, "code", None) != MISSING_ACCESS
            if thread_may_be_closed and (parent_id := await self._messages.places.public_parent(place)):
                return await self._post(message, card, Placement(parent_id), None)
            log.warning("Could not post %s: %s", message.name, cause(error))
            raise undelivered(error) from error
        self._messages.unconfirmed.pop(card.marker, None)
        return place._replace(message_id=sent.id)

    @contextmanager
    def _recording_unconfirmed(self, card: Card) -> Iterator[None]:
        started = discord.utils.utcnow().timestamp()
        try:
            yield
        except (*UNDELIVERED, asyncio.CancelledError) as error:  # The token's timeout arrives as a cancellation.
            if may_have_landed(error):
                self._messages.unconfirmed.setdefault(card.marker, started)
            raise

    async def _find_earlier_post(self, message: LiveMessage, card: Card, place: Placement) -> int | None:
        """Search the channel if an earlier try may have landed, and bring what it finds up to date.

        A nonce is not enough: Discord remembers one only for a few minutes, and a post by token takes none.
        """
        since = self._messages.unconfirmed.get(card.marker)
        if message.changed_at is not None and message.changed_at < self._messages.connected_at:
            since = message.changed_at
        if since is None:
            return None
        earliest = discord.utils.time_snowflake(datetime.fromtimestamp(since - CLOCK_SKEW_SECONDS, UTC))
        after = discord.Object(max(earliest, message.place.message_id or 0))
        history = self._channel(message, place.channel_id).history(limit=MAX_MESSAGES_SEARCHED, after=after)
        own = (one async for one in history if one.author == self._messages.client.user)
        try:
            found = await anext((one async for one in own if card.was_sent_as(one)), None)
        except UNDELIVERED as error:
            if is_transient(error) and not self.can_answer:
                log.warning("Could not look for %s: %s", message.name, cause(error))
                raise undelivered(error) from error
            return None
        if found and not found.content:  # Bare text is found only if it is up to date.
            await self.edit(message._replace(place=place._replace(message_id=found.id)), card)
        return found.id if found else None

    def _token(self, message_id: int | None) -> Token | None:
        token = self._messages.token(message_id)
        if token is None or token.interaction in self._failed:
            return None
        # Another interaction that was never acknowledged has expired.
        return token if token.interaction is self.interaction or token.interaction.response.is_done() else None

    def _poster(self, place: Placement) -> AnyInteraction | None:
        """An interaction whose token can post in that place."""
        token = self._token(place.message_id)
        for interaction in (token.interaction if token else None, self.interaction, self._last_used):
            if interaction and interaction.channel_id == place.channel_id and interaction not in self._failed:
                return interaction
        return None

    def _channel(self, message: LiveMessage, channel_id: int) -> discord.PartialMessageable:
        if self._messages.is_unavailable(message.server_id):
            raise NoAccess
        return self._messages.client.get_partial_messageable(channel_id)


async def _change(target: Token | discord.PartialMessage, content: Card | discord.Message | None) -> None:
    if content is None:
        await target.delete()
    elif isinstance(content, Card):
        await target.edit(**content.for_edit())
    else:
        await target.edit(**without_controls(content))


def _without_pictures(card: Card, error: Exception) -> Card | None:
    """What to try next, if the bot may lack only Attach Files."""
    if isinstance(error, discord.Forbidden) and (card.picture or any(card.thumbnails)):
        return replace(card, picture=None, thumbnails=())
    return None


def public_message(interaction: AnyInteraction) -> discord.Message | None:
    """The message whose control was used, unless it is a private one."""
    return interaction.message if interaction.message and not interaction.message.flags.ephemeral else None


def place_of(interaction: AnyInteraction) -> Placement:
    assert interaction.channel_id
    channel = interaction.channel
    return Placement(interaction.channel_id, channel.parent_id if isinstance(channel, discord.Thread) else None)
