"""Serves the deadlines of all matches. They are rows, so none is lost with the process."""

import asyncio
import logging
import math
from collections.abc import Callable

from bot.hosting.alarm import Alarm
from bot.hosting.clock import Clock
from bot.hosting.matches import Matches
from bot.hosting.patience import outlasting_outages
from bot.hosting.presenter import Presenter, Unavailable, Undelivered
from bot.hosting.recovery import Unreadable
from bot.store import matches as rows
from bot.store.database import Store
from bot.store.matches import MatchRef

log = logging.getLogger(__name__)

RETRY_SECONDS = 30
BLIP_SECONDS = 15
REDRAWS_AT_ONCE = 8

Serves = Callable[[int], bool]
"""Takes a server id."""


class Timekeeper:
    def __init__(self, store: Store, clock: Clock, matches: Matches) -> None:
        self._store = store
        self._clock = clock
        self._matches = matches
        self._alarm = Alarm(store, rows.due_by, rows.next_deadline)
        self._not_before: dict[MatchRef, float] = {}
        self._failing: set[MatchRef] = set()
        self._outages_weathered = 0

    async def claim_due(self, serves: Serves) -> list[MatchRef]:
        """The matches that need the timer. Each must be passed to `expire`, and is not offered again meanwhile."""
        if not await self._has_weathered_outages(serves):
            return []
        now, backlog = self._clock(), self._matches.backlog
        due = [ref for ref in await self._alarm.due(now) if ref not in backlog] + backlog.due()
        claimed = [ref for ref in due if serves(ref.server_id) and self._not_before.get(ref, 0) <= now]
        self._not_before |= dict.fromkeys(claimed, math.inf)
        return claimed

    async def _has_weathered_outages(self, serves: Serves) -> bool:
        """Nobody can move while the database fails. Once it works, the turns that this may have cost start afresh."""
        outages = self._store.outages.count
        if outages != self._outages_weathered:
            if not await self._store.probe():
                return False
            for ref in await rows.due_by(self._store.reader, self._clock() + BLIP_SECONDS):
                if serves(ref.server_id) and ref not in self._matches.backlog:
                    self._matches.backlog.note(ref, Undelivered())
            self._outages_weathered = outages
        return True

    async def expire(self, ref: MatchRef, presenter: Presenter) -> None:
        try:
            await self._matches.expire(ref, presenter)
        except Exception as error:
            self._report(ref, error, "The timer of match %s failed, and will be tried again")
            self._not_before[ref] = self._clock() + RETRY_SECONDS
            self._matches.backlog.note(ref, Undelivered())  # Its players could not move either.
        else:
            del self._not_before[ref]
            self._failing.discard(ref)

    async def forgive(self, serves: Serves, away: float) -> list[MatchRef]:
        """Start afresh the turns that an outage of `away` seconds may have cost. Returns the boards to redraw."""
        began = self._clock()
        return await outlasting_outages(lambda: self._forgive(serves, away + self._clock() - began))

    async def _forgive(self, serves: Serves, away: float) -> list[MatchRef]:
        horizon = self._clock() + BLIP_SECONDS if away <= BLIP_SECONDS else None
        live = [ref for ref in await rows.due_by(self._store.reader, horizon) if serves(ref.server_id)]
        for ref in live:
            try:
                await self._matches.records.restart_turn(ref)
            except Unavailable:
                raise
            except Exception as error:
                self._report(ref, error, "Could not restart the turn of match %s")
        return [ref for ref in await rows.with_unshown_end(self._store.reader) if serves(ref.server_id)] + live

    async def redraw(self, refs: list[MatchRef], presenter: Callable[[], Presenter]) -> None:
        """A few at a time, since a match takes no clicks while its redraw waits behind Discord's rate limit."""
        queue = iter(refs)

        async def work() -> None:
            for ref in queue:
                try:
                    await self._matches.show(ref, presenter())
                except Exception as error:
                    self._report(ref, error, "Could not redraw match %s")

        await asyncio.gather(*(work() for _ in range(REDRAWS_AT_ONCE)))

    def _report(self, ref: MatchRef, error: Exception, message: str) -> None:
        """Once, until its timer has worked again. An outage and an unreadable match are in the log already."""
        if ref not in self._failing and not isinstance(error, Unreadable | Unavailable):
            self._failing.add(ref)
            log.error(message, ref.id, exc_info=error)
