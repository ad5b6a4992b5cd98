"""Serves the deadlines of all matches. They are rows, so none is lost with the process."""

import asyncio
import logging
import math
from collections.abc import Callable
from functools import partial

from bot.core.clock import Clock
from bot.core.retry import retry_until_available
from bot.core.workers.fair_queue import Requester, on_behalf_of
from bot.db.store import Store
from bot.matches import repo
from bot.matches.presenter import Presenter, Unavailable, Undelivered
from bot.matches.recovery import DAMAGE, Unreadable
from bot.matches.repo import MatchRef
from bot.matches.service import Matches
from bot.scheduler.alarm import Alarm

log = logging.getLogger(__name__)

RETRY_SECONDS = 30
BLIP_SECONDS = 15
REDRAWS_AT_ONCE = 8

Serves = Callable[[int], bool]
"""Takes a server id."""


class MatchTimers:
    def __init__(self, store: Store, clock: Clock, matches: Matches) -> None:
        self._store = store
        self._clock = clock
        self._matches = matches
        self._alarm = Alarm(store, repo.due_by, repo.next_deadline)
        self._not_before: dict[MatchRef, float] = {}
        self._failing: set[MatchRef] = set()
        self._outages_weathered = 0
        self._database_worked_at = clock()

    async def claim_due(self, serves: Serves) -> list[MatchRef]:
        """The matches that need the timer. Each must be passed to `expire` or `release` before it is offered again."""
        if not await self._has_weathered_outages(serves):
            return []
        now, backlog = self._clock(), self._matches.backlog
        due = [ref for ref in await self._alarm.due(now) if ref not in backlog] + backlog.due()
        due += [ref for ref in self._matches.pictures.arrived() if ref not in due and ref not in backlog]
        claimed = [ref for ref in due if serves(ref.server_id) and self._not_before.get(ref, 0) <= now]
        self._not_before |= dict.fromkeys(claimed, math.inf)
        return claimed

    def release(self, ref: MatchRef) -> None:
        """Hand back a claimed match without running its timer."""
        del self._not_before[ref]

    async def _has_weathered_outages(self, serves: Serves) -> bool:
        """Nobody can move while the database fails. Once it works, the turns get that time back."""
        outages = self._store.outages.count
        if outages != self._outages_weathered:
            if not await self._store.probe():
                return False
            for ref in await self._hit_by_outage(serves, self._clock() - self._database_worked_at):
                if ref not in self._matches.backlog:
                    self._matches.backlog.note(ref, Undelivered(), paused_at=self._database_worked_at)
            self._outages_weathered = outages
        self._database_worked_at = self._clock()
        return True

    async def expire(self, ref: MatchRef, presenter: Presenter) -> None:
        try:
            with on_behalf_of(Requester(ref.server_id)):
                await self._expire_or_repair(ref, presenter)
        except Exception as error:
            self._report(ref, error, "The timer of match %s failed, and will be tried again")
            self._not_before[ref] = self._clock() + RETRY_SECONDS
            self._matches.backlog.note(ref, Undelivered())  # Its players could not move either.
        else:
            del self._not_before[ref]
            self._failing.discard(ref)

    async def _expire_or_repair(self, ref: MatchRef, presenter: Presenter) -> None:
        try:
            await self._matches.expire(ref, presenter)
        except DAMAGE:
            if not await self._matches.repair(ref, presenter):
                raise

    async def restart_turns(self, serves: Serves, away: float, *, restarted: bool = False) -> list[MatchRef]:
        """Give the turns back the `away` seconds in which nobody could reach us. Returns the boards to redraw."""
        paused_at = self._clock() - away
        # A process that stopped may have left any board behind its match, however short the gap.
        live = await retry_until_available(partial(self._hit_by_outage, serves, math.inf if restarted else away))
        for ref in live:
            try:
                await retry_until_available(partial(self._matches.records.resume_turn, ref, paused_at))
            except Exception as error:
                self._report(ref, error, "Could not resume the turn of match %s")
        unshown = await retry_until_available(partial(repo.with_unshown_end, self._store.reader))
        return [ref for ref in unshown if serves(ref.server_id)] + live

    async def _hit_by_outage(self, serves: Serves, seconds: float) -> list[MatchRef]:
        """A short one matters only to a turn that is nearly over."""
        horizon = self._clock() + BLIP_SECONDS if seconds <= BLIP_SECONDS else None
        return [ref for ref in await repo.due_by(self._store.reader, horizon) if serves(ref.server_id)]

    async def redraw(self, refs: list[MatchRef], presenter: Callable[[], Presenter]) -> None:
        """A few at a time, since a match takes no clicks while its redraw waits behind Discord's rate limit."""
        queue = iter(refs)

        async def work() -> None:
            for ref in queue:
                try:
                    with on_behalf_of(Requester(ref.server_id)):
                        await self._matches.show(ref, presenter())
                except Exception as error:
                    self._report(ref, error, "Could not redraw match %s")
                    self._matches.backlog.note(ref, Undelivered())

        await asyncio.gather(*(work() for _ in range(REDRAWS_AT_ONCE)))

    def _report(self, ref: MatchRef, error: Exception, message: str) -> None:
        """Once, until its timer has worked again. An outage and an unreadable match are in the log already."""
        if ref not in self._failing and not isinstance(error, Unreadable | Unavailable):
            self._failing.add(ref)
            log.error(message, ref.id, exc_info=error)
