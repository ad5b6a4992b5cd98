"""The voice of nights and tournaments in one server: their live boards, threads, notices and rank roles."""

import logging
from dataclasses import dataclass, field, replace

import discord

from bot.arena.nights.report import Report
from bot.arena.nights.service import NightView
from bot.arena.rules.state import CompetitionKind
from bot.arena.tournaments.service import TournamentView
from bot.arena.venues.outbox import Notice, NoticeType
from bot.arena.venues.venue import MissingPermission, Venue
from bot.live.delivery import NoAccess
from cogs.arena.nights.cards import JOIN, night_board, ping_button, report_card
from cogs.arena.routes import BRACKET, PAIR_ME
from cogs.arena.tournaments.cards import check_in_button, tournament_board
from cogs.core.boards import BoardPresenter
from cogs.core.cards import Card, Colour
from cogs.core.channels import first_open_channel, may_post
from cogs.core.client import Client
from cogs.core.controls import address, button
from cogs.core.failures import UNDELIVERED, cause, is_edit_limit, is_transient, undelivered
from cogs.core.roles import set_role
from cogs.core.text import plain

log = logging.getLogger(__name__)

PERMISSION_RETRY_SECONDS = 60
MAX_PINGS = 100
_SIGNS = {
    NoticeType.UP_NEXT: "⏭️",
    NoticeType.LAST_CALL: "🔚",
    NoticeType.DROPPED: "❌",
    NoticeType.CHECK_IN: "📋",
    NoticeType.TITLE: "👑",
    NoticeType.PERMISSION: "⚠️",
}


@dataclass
class EventPublisher:
    client: Client
    server_id: int
    missing_permissions: set[MissingPermission] = field(default_factory=set)

    def presenter(self) -> BoardPresenter:
        return BoardPresenter(self.client.boards)

    async def show_board(self, venue: Venue, board: NightView | TournamentView) -> int | None:
        card = night_board(board) if isinstance(board, NightView) else tournament_board(board)
        if card.picture and not self._permissions(venue).attach_files:
            self.missing_permissions.add(MissingPermission.PICTURES)
            card = replace(card, picture=None)
        for thread_id in venue.threads.values():  # After a restart, Discord cannot tell what a deleted ring was.
            self.client.places.remember_public_thread(thread_id)
        message_id = venue.message_id
        edited = message_id and await self._edit(venue, message_id, card)
        if not edited and (posted := await self._send(venue, card, hash((venue.id, message_id or 0)))):
            message_id = posted.id
            if posted.channel.id == venue.parent_id:
                venue.channel_id, venue.parent_id = posted.channel.id, None
        if not may_post(self._permissions(venue), in_thread=bool(venue.parent_id)):
            self.missing_permissions.add(MissingPermission.POSTING)
        return message_id

    async def create_ring_thread(self, venue: Venue, ring: int) -> int | None:
        channel, allowed = self.client.get_channel(venue.channel_id), self._permissions(venue)
        if not isinstance(channel, discord.TextChannel):
            return None
        if not (allowed.create_public_threads and allowed.send_messages_in_threads):
            self.missing_permissions.add(MissingPermission.THREADS)
            return None
        name = f"{'Ring' if venue.kind is CompetitionKind.NIGHT else 'Tournament ring'} {ring}"
        kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
        try:
            thread = await channel.create_thread(name=name, type=kind, auto_archive_duration=1440)
        except UNDELIVERED as error:
            log.warning("Could not open a thread in channel %s: %s", channel.id, cause(error))
            self.missing_permissions |= {MissingPermission.THREADS} if isinstance(error, discord.Forbidden) else set()
            return None
        self.client.places.remember_public_thread(thread.id)
        return thread.id

    async def announce(self, venue: Venue, item_id: int, notice: Notice, report: Report | None) -> None:
        server = self.client.get_guild(self.server_id)
        role = server.get_role(notice.role_id) if server and notice.role_id else None
        if role and not (role.mentionable or self._permissions(venue).mention_everyone):
            self.missing_permissions.add(MissingPermission.PING)
        card = report_card(report) if report else _notice_card(replace(notice, role_id=role.id if role else None))
        # Refused requests count towards a ban, so another try waits until the permission is seen to be back.
        is_hopeless = notice.refused_at and not may_post(self._permissions(venue), in_thread=bool(venue.parent_id))
        if (not is_hopeless and await self._send(venue, card, item_id)) or server is None:
            return
        if notice.news is NoticeType.PERMISSION:
            audience = await self.client.places.audience(venue.place)
            if audience and (elsewhere := first_open_channel(server, within=audience)):
                await self._post(elsewhere.id, card, item_id)
        elif server.get_channel(venue.parent_id or venue.channel_id):
            raise NoAccess(PERMISSION_RETRY_SECONDS)

    async def swap_role(self, member: int, old: int | None, new: int | None) -> bool:
        server = self.client.get_guild(self.server_id)
        if server is None:
            return False
        try:
            for role_id, held in ((new, True), (old, False)):
                if role_id and not await set_role(self.client, server, member, role_id, held=held):
                    self.missing_permissions.add(MissingPermission.ROLES)
                    return False
        except UNDELIVERED as error:
            _fail(error, "change a member's role")
            return False
        return True

    def _permissions(self, venue: Venue) -> discord.Permissions:
        """All of them if the channel is not cached: then Discord's answer decides."""
        server = self.client.get_guild(self.server_id)
        channel = server and server.get_channel(venue.parent_id or venue.channel_id)
        return channel.permissions_for(server.me) if server and channel else discord.Permissions.all()

    async def _edit(self, venue: Venue, message_id: int, card: Card) -> bool:
        """Returns false if the board must be posted anew."""
        message = self.client.get_partial_messageable(venue.channel_id).get_partial_message(message_id)
        try:
            await message.edit(**card.for_edit())
        except UNDELIVERED as error:
            if not is_edit_limit(error, message_id):
                _fail(error, "edit a live board")
                return False
            await message.delete(delay=0)  # With a delay, discord.py ignores a failure.
            return False
        return True

    async def _send(self, venue: Venue, card: Card, nonce: int) -> discord.Message | None:
        """In the venue or, if that is a public thread that takes no posts, in its channel."""
        message = await self._post(venue.channel_id, card, nonce)
        if not message and (parent_id := await self.client.places.public_parent(venue.place)):
            message = await self._post(parent_id, card, nonce)
        if not message:
            self.missing_permissions.add(MissingPermission.POSTING)
        return message

    async def _post(self, channel_id: int, card: Card, nonce: int) -> discord.Message | None:
        """The nonce keeps a retry after a crash from showing the message twice."""
        try:
            return await self.client.get_partial_messageable(channel_id).send(**card.for_send(), nonce=f"{nonce:x}")
        except UNDELIVERED as error:
            _fail(error, "post for a night or tournament")
            return None


def _fail(error: Exception, deed: str) -> None:
    """Raises if it is worth trying again."""
    log.warning("Could not %s: %s", deed, cause(error))
    if is_transient(error):
        raise undelivered(error) from error


def _notice_card(notice: Notice) -> Card:
    if notice.news is NoticeType.CALL_FOR_FIGHTS:
        row = [button("Join", JOIN, discord.ButtonStyle.success), *ping_button(bool(notice.role_id))]
        return Card("📣 **The Arena is open.** Who will fight?", rows=[row], role_ping=notice.role_id)
    if notice.news is NoticeType.TOURNAMENT_OVER:
        return Card(
            f"🏁 {plain(notice.text)}",
            colour=Colour.DONE,
            rows=[[button("Bracket", address(BRACKET, notice.venue_id))]],
        )
    way_on = {
        NoticeType.DROPPED: button("Pair me again", PAIR_ME, discord.ButtonStyle.primary),
        NoticeType.CHECK_IN: check_in_button(notice.venue_id),
    }.get(notice.news)
    return Card(
        f"{_SIGNS[notice.news]} {plain(notice.text)}",
        rows=[[way_on] if way_on else []],
        pings=notice.pings[:MAX_PINGS],
    )
