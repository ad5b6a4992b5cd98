"""Showing a match after its commit, and holding its turn while its board is out of sight."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.hosting.backlog import Backlog
from bot.hosting.clock import Clock
from bot.hosting.match import Match
from bot.hosting.presenter import Presenter, ShutOut, Snapshot, Undelivered
from bot.hosting.records import Records
from bot.store import matches as rows
from bot.store.database import Store
from bot.store.matches import MatchRef
from bot.store.session import Unavailable
from bot.workers import Unfinished

LATE_SECONDS = 10
"""A board that took this long to reach Discord has cost its players too much of their turn."""
RESULT_SECONDS = 7 * 24 * 3600
"""How long a result is kept waiting for a channel that is closed to us."""


class Display:
    """Its caller holds the match's turnstile."""

    def __init__(self, store: Store, clock: Clock, records: Records, backlog: Backlog) -> None:
        self._store = store
        self._clock = clock
        self._records = records
        self._backlog = backlog
        self._reprieves: dict[MatchRef, int] = {}
        """The step at which a turn last started afresh because its board had to be posted again."""

    async def present(self, match: Match, before: Match | None, presenter: Presenter) -> bool:
        """Returns whether a new board was posted."""
        ref, started = match.ref, self._clock()
        if ref in self._backlog and match.awaits_member:
            match = await self._records.restart_turn(ref)
        if match.row.deadline is None:
            self._reprieves.pop(ref, None)
        snapshot, earlier = await self._pictured(match), await self._pictured(before) if before else None
        if match.kind.is_drawn:
            await presenter.stall()
            with suppress(Unfinished):  # The board's text is enough to play from.
                snapshot = replace(snapshot, picture=await match.kind.picture(snapshot.view))
        try:
            placement = await presenter.present(snapshot, earlier)
        except Undelivered as failure:
            if not isinstance(failure, ShutOut) or started < (match.row.ended_at or started) + RESULT_SECONDS:
                self._backlog.note(ref, failure)
                return False
            placement = snapshot.placement._replace(message_id=None)
        self._backlog.clear(ref)
        if before and match.awaits_member and self._clock() >= started + LATE_SECONDS:
            self._backlog.note(ref, Undelivered())
        if placement:
            try:
                async with self._store.transaction(ref.server_id) as tx:
                    await rows.mark_shown(tx, ref.id, match.row.page, placement)
            except Unavailable:  # The action stands, so its member must not be told to try again.
                self._backlog.note(ref, Undelivered())
        return placement is not None

    async def _pictured(self, match: Match) -> Snapshot[Any]:
        db, kind = self._store.reader, match.kind
        portraits, ratings = await kind.portraits(db, match.state), await kind.ratings(db, match.ref, match.state)
        return replace(match.snapshot(), portraits=portraits, ratings=ratings)

    async def was_in_sight(self, match: Match, presenter: Presenter) -> bool:
        """Only an edit tells whether a board still stands where it can be used."""
        ref, step = match.ref, match.game.step(match.state)
        was_posted = await self.present(match, None, presenter)
        # Once a step, or a channel that takes posts but no edits would keep the turn going for ever.
        if was_posted and self._reprieves.get(ref) != step:
            self._reprieves[ref] = step
            await self.present(await self._records.restart_turn(ref), None, presenter)
            return False
        return ref not in self._backlog
