"""Sends a server's outbox, and keeps the boards of its nights and tournaments up to date."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Protocol

from bot.arena.moderation import repo as moderation_repo
from bot.arena.moderation.rules import Act
from bot.arena.nights.report import Report
from bot.arena.nights.rules import NightPhase
from bot.arena.nights.service import Nights, NightView
from bot.arena.rules.state import CompetitionKind
from bot.arena.standings.service import RankRoles
from bot.arena.tournaments.rules import Stage
from bot.arena.tournaments.service import Tournaments, TournamentView
from bot.arena.venues.outbox import Notice, NoticeType, OutboxItem, PostFight, RankChanged, enqueue, pending
from bot.arena.venues.repo import delete_venue, save_venue, venues_of
from bot.arena.venues.venue import MissingPermission, Venue
from bot.core.workers.fair_queue import Requester, on_behalf_of
from bot.db.ids import created_at
from bot.db.store import Service
from bot.live.delivery import MIN_RETRY_SECONDS, Backlog, NoAccess, Placement, Undelivered
from bot.live.late_pictures import LatePictures
from bot.matches import repo as match_repo
from bot.matches.presenter import MatchRef, Presenter
from bot.matches.service import Matches
from bot.matches.storage import Redraw, Unreadable
from bot.scheduler import repo as scheduler_repo
from bot.servers.service import Settings

MAX_ROLE_CHANGES = 10
"""The limit for one delivery. A whole server's roles take a while, and its fights must not wait for them."""
RECHECK_SECONDS = 300
"""We are not told when a message is deleted, so even a board that has not changed is edited this often."""

Board = NightView | TournamentView


class EventPublisher(Protocol):
    """One server's Discord. A temporary failure raises `Undelivered`, and a missing permission is added to the set."""

    missing_permissions: set[MissingPermission]

    def presenter(self) -> Presenter: ...

    async def show_board(self, venue: Venue, board: NightView | TournamentView) -> int | None:
        """Edit the venue's live message, or post it if it is gone. Returns its id.

        If the venue is a public thread that takes no posts, it is moved to the thread's channel.
        """

    async def create_ring_thread(self, venue: Venue, ring: int) -> int | None:
        """Returns the new thread's id, or `None` if it cannot be created."""

    async def announce(
        self, venue: Venue, item_id: int, queued_at: float, notice: Notice, report: Report | None
    ) -> None:
        """Raises `NoAccess` if the venue takes no posts now, but might again."""

    async def swap_role(self, member: int, old: int | None, new: int | None) -> bool: ...


class OutboxSender(Service):
    _settings: Settings
    _matches: Matches
    _nights: Nights
    _tournaments: Tournaments
    _rank_roles: RankRoles

    def __post_init__(self) -> None:
        self._shown: dict[int, tuple[Board, int]] = {}
        """By venue, the board last shown and when to edit it anyway. It only saves requests."""
        self._backlog: Backlog[int] = Backlog(self._clock, max_wait=MIN_RETRY_SECONDS)
        """By the id of a venue or an outbox item. The waits do not grow, since a called fight must not be late."""
        self._pictures: LatePictures[int] = LatePictures()

    async def deliver(self, server_id: int, publisher: EventPublisher) -> list[int]:
        """Returns the times at which to deliver again. What fails stays in the outbox, and holds up nothing else."""
        db = self._store.reader
        venues, items = await venues_of(db, server_id), await pending(db, server_id)

        def of_type(*types: type) -> list[tuple[int, OutboxItem]]:
            return [(item_id, item) for item_id, item in items.items() if isinstance(item, types)]

        # Fights first, since a board links to their threads; then the boards, which the notices refer to.
        await self._send(server_id, of_type(PostFight, Redraw), venues, publisher)
        finished = set()
        for venue in venues.values():
            if not self._must_wait(venue.id):
                with self._attempt(venue.id):
                    if await self._show_board(venue, publisher):
                        finished.add(venue.id)
        await self._send(server_id, of_type(Notice) + of_type(RankChanged)[:MAX_ROLE_CHANGES], venues, publisher)

        unsent = await pending(db, server_id)
        still_needed = {item.venue_id for item in unsent.values() if isinstance(item, Notice | PostFight)}
        for venue_id in finished - still_needed:
            async with self._store.transaction(server_id) as tx:
                await delete_venue(tx, venue_id)
            del venues[venue_id], self._shown[venue_id]
        return self._next_deliveries(venues, unsent)

    def _next_deliveries(self, venue_ids: Collection[int], item_ids: Collection[int]) -> list[int]:
        now = self._clock()
        retry_at = now + MIN_RETRY_SECONDS
        times = [self._shown[id_][1] if id_ in self._shown else retry_at for id_ in venue_ids]
        times += [now + 1 for id_ in venue_ids if self._pictures.is_late(id_)]
        return times + [max(retry_at, self._backlog.retry_at(id_)) for id_ in item_ids]

    def _must_wait(self, id_: int) -> bool:
        return self._backlog.retry_at(id_) > self._clock()

    @contextmanager
    def _attempt(self, id_: int) -> Iterator[None]:
        try:
            yield
        except Undelivered as failure:  # `NoAccess` would lengthen the waits, but checking for access costs no request.
            self._backlog.add(id_, Undelivered(failure.retry_after))
        else:
            self._backlog.remove(id_)

    async def _send(
        self, server_id: int, items: list[tuple[int, OutboxItem]], venues: dict[int, Venue], publisher: EventPublisher
    ) -> None:
        for item_id, item in items:
            if self._must_wait(item_id):
                continue
            venue = None
            with self._attempt(item_id):
                match item:
                    case PostFight():
                        venue = venues[item.venue_id]
                        with suppress(Unreadable):
                            await self._post_fight(venue, item, publisher)
                    case Redraw(match_id):
                        with suppress(Unreadable):
                            await self._matches.show(MatchRef(server_id, match_id), publisher.presenter())
                    case Notice(venue_id):
                        venue = venues[venue_id]
                        await self._announce(venue, item_id, item, publisher)
                    case RankChanged(member):
                        await self._rank_roles.sync(server_id, member, publisher.swap_role)
                async with self._store.transaction(server_id) as tx:
                    await scheduler_repo.delete_item(tx, item_id)
            await self._report_missing_permissions(server_id, venue or next(iter(venues.values()), None), publisher)

    async def _announce(self, venue: Venue, item_id: int, notice: Notice, publisher: EventPublisher) -> None:
        """A notice that is refused for a lack of permission is tried again until it expires."""
        if notice.has_expired(self._clock()):
            return
        report = await self._nights.report(venue.server_id, venue.id) if notice.kind is NoticeType.REPORT else None
        try:
            await publisher.announce(venue, item_id, created_at(item_id), notice, report)
        except NoAccess:
            if notice.refused_at is not None:
                raise
            async with self._store.transaction(venue.server_id) as tx:
                await scheduler_repo.delete_item(tx, item_id)
                await enqueue(tx, venue.server_id, replace(notice, refused_at=self._clock()))

    async def _post_fight(self, venue: Venue, item: PostFight, publisher: EventPublisher) -> None:
        ref = MatchRef(venue.server_id, item.match_id)
        if (await self._matches.snapshot(ref)).shown_page is not None:
            return  # It was posted by the redraw after a restart.
        threaded = (await self._settings.of(venue.server_id)).ring_threads and not venue.parent_id
        may_create = threaded and MissingPermission.THREADS not in venue.reported_permissions
        wants_thread = may_create and item.ring not in venue.threads
        try:
            if wants_thread and (thread_id := await publisher.create_ring_thread(venue, item.ring)):
                venue.threads[item.ring] = thread_id
        finally:
            await self._matches.storage.restart_turn(ref)  # The time to get ready starts when the fight is posted.
        if threaded and item.ring in venue.threads:
            async with self._store.transaction(venue.server_id) as tx:
                await save_venue(tx, venue)
                await match_repo.relocate(tx, ref.id, Placement(venue.threads[item.ring], venue.channel_id))
        await self._matches.show(ref, publisher.presenter())
        if item.ring in venue.threads and (await self._matches.snapshot(ref)).placement.parent_id is None:
            del venue.threads[item.ring]  # The thread refused the post, so the next fight gets a new one.
            await self._save(venue)

    async def _show_board(self, venue: Venue, publisher: EventPublisher) -> bool:
        """Returns whether the board is final."""
        source = self._nights if venue.kind is CompetitionKind.NIGHT else self._tournaments
        board, now = await source.view(venue.server_id, venue.id), self._clock()
        shown, again_at = self._shown.pop(venue.id, (None, now))
        if isinstance(board, TournamentView):
            board = await self._with_picture(venue, board, shown.picture if isinstance(shown, TournamentView) else None)
        if board != shown or now >= again_at:
            message_id, again_at = await publisher.show_board(venue, board), now + RECHECK_SECONDS
            was_out_of_reach = venue.out_of_reach
            venue.out_of_reach = MissingPermission.POSTING in publisher.missing_permissions
            if (message_id, was_out_of_reach) != (venue.message_id, venue.out_of_reach):
                venue.message_id = message_id
                await self._save(venue, wake=was_out_of_reach)
            await self._report_missing_permissions(venue.server_id, venue, publisher)
        self._shown[venue.id] = (board, again_at)
        if isinstance(board, NightView):
            return board.phase is NightPhase.OVER
        return board.state.stage is Stage.OVER and not self._pictures.is_late(venue.id)

    async def _with_picture(self, venue: Venue, board: TournamentView, shown: bytes | None) -> TournamentView:
        """Keep the `shown` picture until the new one is drawn. Waiting for it would delay the next fights."""

        async def draw() -> bytes | None:
            with on_behalf_of(Requester(venue.server_id)):
                return (await self._tournaments.with_picture(board)).picture

        if board.state.bracket is None:
            return board
        subject = board.state.bracket, [entry.name for entry in board.state.entries]
        picture = await self._pictures.get(venue.id, subject, draw, seconds=0)
        return replace(board, picture=shown if self._pictures.is_late(venue.id) else picture)

    async def _report_missing_permissions(self, server_id: int, venue: Venue | None, publisher: EventPublisher) -> None:
        """Write each in the hosts' log, and tell the host once for each night or tournament."""
        while publisher.missing_permissions:
            missing = publisher.missing_permissions.pop()
            if venue and missing in venue.reported_permissions:
                continue
            async with self._store.transaction(server_id) as tx:
                latest = (await moderation_repo.acts(tx, server_id, 0, 0)).items
                if not latest or latest[0].what != missing.explanation:
                    await moderation_repo.record(tx, server_id, Act(self._clock(), None, missing.explanation))
                if venue:
                    venue.reported_permissions.append(missing)
                    await save_venue(tx, venue)
                    notice = Notice(venue.id, NoticeType.PERMISSION, missing.explanation, pings=(venue.host_id,))
                    await enqueue(tx, server_id, notice)

    async def _save(self, venue: Venue, *, wake: bool = False) -> None:
        async with self._store.transaction(venue.server_id) as tx:
            await save_venue(tx, venue)
            if wake:
                await scheduler_repo.wake(tx, venue.server_id)
