"""Brings Discord up to date with one server's nights and tournaments: its fights, live boards and other errands."""

import math
from collections.abc import Iterator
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
from bot.arena.venues.outbox import OUTBOX_ITEM, Notice, NoticeType, OutboxItem, PostFight, RankChanged, Redraw, enqueue
from bot.arena.venues.repo import delete_venue, save_venue, venues_of
from bot.arena.venues.venue import MissingPermission, Venue
from bot.core.clock import Clock
from bot.core.workers.fair_queue import Requester, on_behalf_of
from bot.db.ids import created_at
from bot.db.store import Store
from bot.live.delivery import MIN_RETRY_SECONDS, NoAccess, Placement, Undelivered
from bot.live.late_pictures import LatePictures
from bot.matches import repo as matches
from bot.matches.presenter import MatchRef, Presenter
from bot.matches.recovery import Unreadable
from bot.matches.service import Matches
from bot.scheduler import repo as scheduler_repo
from bot.servers.settings.service import Settings

ROLES_AT_A_VISIT = 10
"""A whole server's roles take a while, and its fights must not wait for them."""
RECHECK_SECONDS = 300
"""We are not told when a message is deleted, so even a board that has not changed is edited this often."""

Board = NightView | TournamentView


class EventPublisher(Protocol):
    """Its methods raise `Undelivered` for a failure that may pass. For a missing permission they add to `gaps`."""

    missing_permissions: set[MissingPermission]

    def presenter(self) -> Presenter: ...

    async def show_board(self, venue: Venue, board: NightView | TournamentView) -> int | None:
        """Edit the venue's live message, or post it if it is gone. Returns its id.

        If the venue is a public thread that takes no posts, it is moved to the thread's channel.
        """

    async def create_ring_thread(self, venue: Venue, ring: int) -> int | None:
        """Returns a new thread, if one can be had."""

    async def announce(
        self, venue: Venue, item_id: int, queued_at: float, notice: Notice, report: Report | None
    ) -> None:
        """Raises `NoAccess` if the venue takes no posts now, but might again."""

    async def swap_role(self, member: int, old: int | None, new: int | None) -> bool: ...


class OutboxSender:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        settings: Settings,
        matches: Matches,
        nights: Nights,
        tournaments: Tournaments,
        rank_roles: RankRoles,
    ) -> None:
        self._store = store
        self._clock = clock
        self._settings = settings
        self._matches = matches
        self._nights = nights
        self._tournaments = tournaments
        self._rank_roles = rank_roles
        self._shown: dict[int, tuple[Board, int]] = {}
        """By venue, with when to show it again anyway. Only a shortcut."""
        self._not_before: dict[int, int] = {}
        """By venue or errand, where Discord has told us to wait."""
        self._pictures: LatePictures[int] = LatePictures()

    async def deliver(self, server_id: int, publisher: EventPublisher) -> list[int]:
        """Returns when to come back. What Discord fails to take stays to be done, and holds up nothing else."""
        db, closing = self._store.reader, []
        venues, errands = await venues_of(db, server_id), await self._errands(server_id)
        # Fights first, since a board links to their threads; then the boards, which the notices refer to.
        await self._run(
            server_id, [one for one in errands if isinstance(one[1], PostFight | Redraw)], venues, publisher
        )
        for venue in venues.values():
            if self._must_wait(venue.id):
                continue
            with self._attempt(venue.id):
                closing += [venue.id] if await self._show_board(venue, publisher) else []
        roles = [one for one in errands if isinstance(one[1], RankChanged)][:ROLES_AT_A_VISIT]
        await self._run(server_id, [one for one in errands if isinstance(one[1], Notice)] + roles, venues, publisher)
        left, now = await self._errands(server_id), self._clock()
        for venue_id in set(closing) - {
            errand.venue_id for _, errand in left if isinstance(errand, Notice | PostFight)
        }:
            async with self._store.transaction(server_id) as tx:
                await delete_venue(tx, venue_id)
            del venues[venue_id], self._shown[venue_id]
        rechecks = [self._shown[id_][1] if id_ in self._shown else now + MIN_RETRY_SECONDS for id_ in venues]
        rechecks += [now + 1 for id_ in venues if self._pictures.is_late(id_)]
        return rechecks + [max(now + MIN_RETRY_SECONDS, self._not_before.get(id_, 0)) for id_, _ in left]

    def _must_wait(self, id_: int) -> bool:
        return self._not_before.get(id_, 0) > self._clock()

    @contextmanager
    def _attempt(self, id_: int) -> Iterator[None]:
        self._not_before.pop(id_, None)
        try:
            yield
        except Undelivered as failure:
            self._not_before[id_] = self._clock() + math.ceil(failure.retry_after)

    async def _errands(self, server_id: int) -> list[tuple[int, OutboxItem]]:
        return [
            (id_, OUTBOX_ITEM.validate_json(text))
            for id_, text in await scheduler_repo.outbox_items(self._store.reader, server_id)
        ]

    async def _run(
        self, server_id: int, errands: list[tuple[int, OutboxItem]], venues: dict[int, Venue], publisher: EventPublisher
    ) -> None:
        for item_id, errand in errands:
            if self._must_wait(item_id):
                continue
            venue = None
            with self._attempt(item_id):
                match errand:
                    case PostFight():
                        with suppress(Unreadable):
                            await self._usher(venue := venues[errand.venue_id], errand, publisher)
                    case Redraw(match_id):
                        with suppress(Unreadable):
                            await self._matches.show(MatchRef(server_id, match_id), publisher.presenter())
                    case Notice(venue_id):
                        await self._announce(venue := venues[venue_id], item_id, errand, publisher)
                    case RankChanged(member):
                        await self._rank_roles.sync(server_id, member, publisher.swap_role)
                async with self._store.transaction(server_id) as tx:
                    await scheduler_repo.delete_item(tx, item_id)
            await self._name_gaps(server_id, venue or next(iter(venues.values()), None), publisher)

    async def _announce(self, venue: Venue, item_id: int, notice: Notice, publisher: EventPublisher) -> None:
        """A notice that is refused for a lack of permission is tried again until it expires."""
        if notice.has_expired(self._clock()):
            return
        report = await self._nights.report(venue.server_id, venue.id) if notice.news is NoticeType.REPORT else None
        try:
            await publisher.announce(venue, item_id, created_at(item_id), notice, report)
        except NoAccess:
            if notice.refused_at is not None:
                raise
            async with self._store.transaction(venue.server_id) as tx:
                await scheduler_repo.delete_item(tx, item_id)
                await enqueue(tx, venue.server_id, replace(notice, refused_at=self._clock()))

    async def _usher(self, venue: Venue, usher: PostFight, publisher: EventPublisher) -> None:
        ref = MatchRef(venue.server_id, usher.match_id)
        if (await self._matches.look(ref)).shown_page is not None:
            return  # A restart has drawn it.
        threaded = (await self._settings.of(venue.server_id)).ring_threads and not venue.parent_id
        wants_thread = (
            threaded and usher.ring not in venue.threads and MissingPermission.THREADS not in venue.gaps_named
        )
        try:
            if wants_thread and (thread_id := await publisher.create_ring_thread(venue, usher.ring)):
                venue.threads[usher.ring] = thread_id
        finally:
            await self._matches.storage.restart_turn(ref)  # Nobody misses a call that they never saw.
        if threaded and usher.ring in venue.threads:
            async with self._store.transaction(venue.server_id) as tx:
                await save_venue(tx, venue)
                await matches.relocate(tx, ref.id, Placement(venue.threads[usher.ring], venue.channel_id))
        await self._matches.show(ref, publisher.presenter())
        if usher.ring in venue.threads and (await self._matches.look(ref)).placement.parent_id is None:
            del venue.threads[usher.ring]  # It took no post, so the next fight asks for a new one.
            await self._save(venue)

    async def _show_board(self, venue: Venue, publisher: EventPublisher) -> bool:
        """Returns whether this was its last state."""
        source = self._nights if venue.kind is CompetitionKind.NIGHT else self._tournaments
        board, now = await source.view(venue.server_id, venue.id), self._clock()
        shown, again_at = self._shown.pop(venue.id, (None, now))
        if isinstance(board, TournamentView):
            board = await self._with_picture(venue, board, shown.picture if isinstance(shown, TournamentView) else None)
        if board != shown or now >= again_at:
            message_id, again_at = await publisher.show_board(venue, board), now + RECHECK_SECONDS
            was_out_of_reach, venue.out_of_reach = (
                venue.out_of_reach,
                MissingPermission.POSTING in publisher.missing_permissions,
            )
            if (message_id, was_out_of_reach) != (venue.message_id, venue.out_of_reach):
                venue.message_id = message_id
                await self._save(venue, wake=was_out_of_reach)
            await self._name_gaps(venue.server_id, venue, publisher)
        self._shown[venue.id] = (board, again_at)
        if isinstance(board, NightView):
            return board.phase is NightPhase.OVER
        return board.state.stage is Stage.OVER and not self._pictures.is_late(venue.id)

    async def _with_picture(self, venue: Venue, board: TournamentView, shown: bytes | None) -> TournamentView:
        """It never waits, since the server's next fights start only after this visit."""

        async def draw() -> bytes | None:
            with on_behalf_of(Requester(venue.server_id)):
                return (await self._tournaments.with_picture(board)).picture

        if board.state.bracket is None:
            return board
        subject = board.state.bracket, [entry.name for entry in board.state.entries]
        picture = await self._pictures.get(venue.id, subject, draw, seconds=0)
        return replace(board, picture=shown if self._pictures.is_late(venue.id) else picture)

    async def _name_gaps(self, server_id: int, venue: Venue | None, publisher: EventPublisher) -> None:
        """In the hosts' log and, once for each night or tournament, to its host."""
        while publisher.missing_permissions:
            gap = publisher.missing_permissions.pop()
            if venue and gap in venue.gaps_named:
                continue
            async with self._store.transaction(server_id) as tx:
                if [act.what for act in await moderation_repo.acts(tx, server_id, 0, 1, 0)] != [gap.explanation]:
                    await moderation_repo.record(tx, server_id, Act(self._clock(), None, gap.explanation))
                if venue:
                    venue.gaps_named.append(gap)
                    await save_venue(tx, venue)
                    await enqueue(
                        tx, server_id, Notice(venue.id, NoticeType.PERMISSION, gap.explanation, (venue.host_id,))
                    )

    async def _save(self, venue: Venue, *, wake: bool = False) -> None:
        async with self._store.transaction(venue.server_id) as tx:
            await save_venue(tx, venue)
            if wake:
                await scheduler_repo.wake(tx, venue.server_id)
