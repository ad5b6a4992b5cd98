"""Discord's side of one server's nights and tournaments: their boards, threads, notices and rank roles."""

import logging
from dataclasses import dataclass, field, replace
from functools import partial

import discord

from bot.arena.nights.report import Report
from bot.arena.nights.service import NightView
from bot.arena.rules.state import CompetitionKind
from bot.arena.tournaments.service import TournamentView
from bot.arena.venues.outbox import Notice, NoticeType
from bot.arena.venues.service import Venues
from bot.arena.venues.venue import MissingPermission, Venue
from bot.live.delivery import NoAccess, Placement
from bot.scheduler.service import Scheduler
from cogs.arena.controls import BRACKET, PAIR_ME
from cogs.arena.nights.cards import JOIN, night_board, ping_button, report_card
from cogs.arena.tournaments.cards import check_in_button, tournament_board
from cogs.core.boards import BoardPresenter
from cogs.core.cards import Card, Colour
from cogs.core.client import Client, Feature
from cogs.core.controls import address, button
from cogs.core.failures import UNDELIVERED, cause, is_transient, undelivered
from cogs.core.messages import LiveMessage, MessageWriter
from cogs.core.places import first_open_channel, may_post
from cogs.core.roles import set_role
from cogs.core.text import plain

log = logging.getLogger(__name__)

PERMISSION_RETRY_SECONDS = 60
MAX_PINGS = 100
_EMOJI = {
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
        place = venue.place._replace(message_id=venue.message_id)
        message = LiveMessage(f"the board of {venue.kind} {venue.id}", self.server_id, place, 0, venue.created_at)
        try:
            place = await MessageWriter(self.client.messages).update(message, card) or place
        except NoAccess:
            self.missing_permissions.add(MissingPermission.POSTING)
        venue.channel_id, venue.parent_id, message_id = place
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
            if isinstance(error, discord.Forbidden):
                self.missing_permissions.add(MissingPermission.THREADS)
            return None
        self.client.places.remember_public_thread(thread.id)
        return thread.id

    async def announce(
        self, venue: Venue, item_id: int, queued_at: float, notice: Notice, report: Report | None
    ) -> None:
        server = self.client.get_guild(self.server_id)
        role = server.get_role(notice.role_id) if server and notice.role_id else None
        if role and not (role.mentionable or self._permissions(venue).mention_everyone):
            self.missing_permissions.add(MissingPermission.PING)
        card = report_card(report) if report else _notice_card(replace(notice, role_id=role.id if role else None))
        message = LiveMessage(f"notice {item_id}", self.server_id, venue.place, changed_at=queued_at)
        # Refused requests count towards a ban, so another try waits until the permission is seen to be back.
        would_be_refused = notice.refused_at and not may_post(self._permissions(venue), in_thread=bool(venue.parent_id))
        if (not would_be_refused and await self._post(message, card)) or server is None:
            return
        if notice.kind is NoticeType.PERMISSION:
            audience = await self.client.places.audience(venue.place)
            if audience and (elsewhere := first_open_channel(server, within=audience)):
                await self._post(message._replace(place=Placement(elsewhere.id)), card)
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
            log.warning("Could not change a member's role: %s", cause(error))
            if is_transient(error):
                raise undelivered(error) from error
            return False
        return True

    def _permissions(self, venue: Venue) -> discord.Permissions:
        """The bot's permissions there. If the channel is not cached, assume all and let Discord refuse."""
        server = self.client.get_guild(self.server_id)
        channel = server and server.get_channel(venue.parent_id or venue.channel_id)
        return channel.permissions_for(server.me) if server and channel else discord.Permissions.all()

    async def _post(self, message: LiveMessage, card: Card) -> bool:
        """Returns false if the place is closed to the bot."""
        try:
            await MessageWriter(self.client.messages).post(message, card)
        except NoAccess:
            self.missing_permissions.add(MissingPermission.POSTING)
            return False
        return True


class VenueCog(Feature):
    """Has the scheduler run nights and tournaments."""

    scheduler: Scheduler
    venues: Venues

    async def cog_load(self) -> None:
        self.scheduler.add(self.venues.job(partial(EventPublisher, self.client), self._is_present))

    def _is_present(self, server_id: int) -> bool:
        """The publisher reads channels and roles from the cache, which is full once the client is ready."""
        server = self.client.get_guild(server_id)
        return self.client.is_ready() and server is not None and not server.unavailable


def _notice_card(notice: Notice) -> Card:
    if notice.kind is NoticeType.CALL_FOR_FIGHTS:
        row = [button("Join", JOIN, discord.ButtonStyle.success), *ping_button(bool(notice.role_id))]
        return Card("📣 **The Arena is open.** Who will fight?", rows=[row], role_ping=notice.role_id)
    if notice.kind is NoticeType.TOURNAMENT_OVER:
        return Card(
            f"🏁 {plain(notice.text)}",
            colour=Colour.DONE,
            rows=[[button("Bracket", address(BRACKET, notice.venue_id))]],
        )
    next_step = {
        NoticeType.DROPPED: button("Pair me again", PAIR_ME, discord.ButtonStyle.primary),
        NoticeType.CHECK_IN: check_in_button(notice.venue_id),
    }.get(notice.kind)
    return Card(
        f"{_EMOJI[notice.kind]} {plain(notice.text)}",
        rows=[[next_step]] if next_step else [],
        pings=notice.pings[:MAX_PINGS],
    )
