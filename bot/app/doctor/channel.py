"""Posts one of each kind of message that the bot uses, through the bot's own cards, and removes them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import discord

from bot.app.doctor.application import NEEDED
from bot.app.doctor.report import Report, missing_permissions
from bot.arena.duels.picture import hit_point_chart
from bot.core.workers.pool import Workers
from bot.core.workers.process import JobFailed
from cogs.core.cards import Card, Colour, Picture, without_controls
from cogs.core.controls import button
from cogs.core.failures import UNDELIVERED, cause, is_transient

STEP_TIMEOUT = 45
DRAWING_TIMEOUT = 40  # The first chart on a machine waits for matplotlib to list its fonts.
TITLE, TEXT = "Critfizzle's self-test", "This message will be removed in a moment."
UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, AUTOMOD_BLOCK = 10003, 10008, 200000
_UNEXPECTED = "Try another channel. If it fails there too, upgrade Critfizzle, or report this line as a bug."

Channel = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


class LostPicture(Exception):
    """Discord took the message, but its picture cannot be fetched."""


async def check_channel(client: discord.Client, channel_id: int, report: Report, workers: Workers) -> None:
    try:
        channel = await client.fetch_channel(channel_id)
    except discord.NotFound:
        remedy = "Turn on Developer Mode in Discord, right-click the channel, and choose Copy Channel ID."
        report.problem("Channel", f"There is no channel {channel_id}.", remedy)
        return
    except discord.Forbidden:
        remedy = "Invite it to that server and give it View Channel there. In a private thread, mention it."
        report.problem("Channel", "The bot cannot see it.", remedy)
        return
    if not isinstance(channel, Channel):
        report.problem("Channel", "It is not a server's channel for messages.", "Name a text channel.")
        return
    await _check_permissions(client, channel, report)
    posting = asyncio.create_task(_TestMessages(client, channel, report, workers).run())
    try:
        await asyncio.shield(posting)
    finally:
        await posting  # After Ctrl-C too. A post that was cut off could arrive, and then nobody would remove it.


async def _check_permissions(client: discord.Client, channel: Channel, report: Report) -> None:
    """With no gateway nothing is cached, so the roles and overwrites are fetched."""
    assert client.user
    server = await client.fetch_guild(channel.guild.id, with_counts=False)
    parent = await server.fetch_channel(channel.parent_id if isinstance(channel, discord.Thread) else channel.id)
    assert not isinstance(parent, discord.Thread)
    # Not TextChannel.permissions_for, which drops Attach Files without Send Messages, even for threads.
    held = discord.abc.GuildChannel.permissions_for(parent, await server.fetch_member(client.user.id))
    needed = discord.Permissions(NEEDED.value)
    if isinstance(channel, discord.Thread):
        needed.update(create_public_threads=False, send_messages=False)
    elif not isinstance(channel, discord.TextChannel):
        needed.update(create_public_threads=False, send_messages_in_threads=False)
    if missing := missing_permissions(needed, held):
        report.problem("Channel", f"The bot lacks {missing} in #{parent.name}.", "Allow that in Edit Channel.")
    else:
        report.ok("Channel", f"The bot has the permissions that it needs in #{channel.name}.")


@dataclass
class _TestMessages:
    _client: discord.Client
    _channel: Channel
    _report: Report
    _workers: Workers
    _posted: list[discord.Message] = field(default_factory=list)
    _card: discord.Message | None = None
    _picture_message: discord.Message | None = None
    _thread: discord.Thread | None = None

    async def run(self) -> None:
        sending = "Send Messages in Threads" if isinstance(self._channel, discord.Thread) else "Send Messages"
        try:
            await self._step("Card", self._post_card, sending)
            if not self._card:
                self._report.note("Channel", "Without a card, no other kind of message was tried.")
                return
            await self._step("Text with a file", self._post_file, "Attach Files")
            await self._step("Picture", self._post_picture, "Attach Files")
            if self._picture_message:
                await self._step("Edit that keeps its picture", self._edit_picture, "Attach Files")
            if isinstance(self._channel, discord.TextChannel):
                await self._step("Thread", self._open_thread, "Create Public Threads and Send Messages in Threads")
            else:
                self._report.note("Thread", "Not tried, since only a text channel can have one.")
        finally:
            await self._clean_up()

    async def _step(self, subject: str, attempt: Callable[[], Awaitable[None]], permission: str) -> None:
        try:
            async with asyncio.timeout(STEP_TIMEOUT):
                await attempt()
        except JobFailed:
            remedy = "See that this machine lets the bot start processes, and has the memory for them."
            self._report.problem(subject, "No worker could draw it.", remedy)
        except LostPicture:
            self._report.problem(subject, "Discord does not show the picture.", _UNEXPECTED)
        except UNDELIVERED as error:
            self._report.problem(subject, f"It failed ({cause(error)}).", _remedy(error, permission))
        else:
            self._report.ok(subject, "It works.")

    async def _post(self, place: Channel, card: Card) -> discord.Message:
        self._posted.append(await place.send(**card.for_send()))
        return self._posted[-1]

    async def _post_card(self) -> None:
        self._card = await self._post(self._channel, _card())

    async def _post_file(self) -> None:
        await self._post(self._channel, Card(TEXT, file=("self-test.txt", TEXT.encode())))

    async def _post_picture(self) -> None:
        png = await self._workers.run(hit_point_chart, [[20, 12, 7], [18, 9, 0]], seconds=DRAWING_TIMEOUT)
        message = await self._post(self._channel, _card(Picture(png, "A chart of hit points")))
        await self._fetch_picture(message)
        self._picture_message = message

    async def _edit_picture(self) -> None:
        assert self._picture_message
        await self._fetch_picture(await self._picture_message.edit(**without_controls(self._picture_message)))

    async def _fetch_picture(self, message: discord.Message) -> None:
        parts = discord.ui.LayoutView.from_message(message).walk_children()
        urls = [item.media.url for part in parts if isinstance(part, discord.ui.MediaGallery) for item in part.items]
        by_name = {f"attachment://{file.filename}": file.url for file in message.attachments}
        if not urls or (url := by_name.get(urls[0], urls[0])).startswith("attachment:"):
            raise LostPicture
        try:
            await self._client.http.get_from_cdn(url)
        except (discord.NotFound, discord.Forbidden):
            raise LostPicture from None

    async def _open_thread(self) -> None:
        assert self._card
        # On the card, or Discord would announce it with one more message to remove.
        self._thread = await self._card.create_thread(name=TITLE, auto_archive_duration=60)
        await self._post(self._thread, _card())

    async def _clean_up(self) -> None:
        problems = self._report.problems
        for message in reversed(self._posted):
            with self._removing(message.jump_url):
                await asyncio.wait_for(message.delete(), STEP_TIMEOUT)
        if self._posted and self._report.problems == problems:
            self._report.ok("Clean-up", "The messages are removed.")
        if thread := self._thread:
            with self._removing(thread.jump_url):
                await asyncio.wait_for(self._remove_thread(thread), STEP_TIMEOUT)

    async def _remove_thread(self, thread: discord.Thread) -> None:
        try:
            await thread.delete()
        except discord.Forbidden:
            await thread.edit(archived=True)
            why = "Deleting it takes Manage Threads, which the bot does not otherwise need."
            self._report.note("Clean-up", f"The empty thread is archived. {why}")

    @contextmanager
    def _removing(self, link: str) -> Iterator[None]:
        try:
            yield
        except UNDELIVERED as error:
            if getattr(error, "code", None) not in (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE):
                self._report.problem("Clean-up", f"It failed ({cause(error)}).", f"Delete {link} by hand.")


def _card(picture: Picture | None = None) -> Card:
    # Disabled, or a click would go to the running bot.
    rows = [[button("A button", "doctor", emoji="🎲", enabled=False)]]
    return Card(f"{TEXT}\n\nIt has two sections.", TITLE, Colour.INFO, "critfizzle doctor", rows, picture=picture)


def _remedy(error: Exception, permission: str) -> str:
    if getattr(error, "code", None) == AUTOMOD_BLOCK:
        return "Exempt the bot's role from the server's AutoMod rules."
    if isinstance(error, discord.Forbidden):
        return f"Give the bot {permission} in this channel."
    if is_transient(error):
        return "Discord is busy or out of reach, so try again in a few minutes."
    return _UNEXPECTED
