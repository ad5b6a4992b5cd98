"""Looks after each server's nights and tournaments whenever its wake-up row says so.

Whatever changes something that they care about sets that row in its own transaction. The scheduler then works out from
the stored state what is due, so a missed or repeated visit does no harm, and many changes share one redraw.
"""

import logging
import sys
from collections.abc import Callable, Sequence
from typing import Protocol

from bot.arena.venues.outbox_sender import OutboxSender
from bot.arena.venues.publisher import EventPublisher
from bot.core.clock import Clock
from bot.db.protocols import Transaction, Unavailable
from bot.db.store import Store
from bot.matches.timers import RETRY_SECONDS, Serves
from bot.scheduler import repo
from bot.scheduler.alarm import Alarm

log = logging.getLogger(__name__)


class Runner(Protocol):
    async def advance(self, tx: Transaction, server_id: int) -> list[int]:
        """Do all that is due. Returns the moments at which there may be more; past ones are ignored."""


class Scheduler:
    def __init__(self, store: Store, clock: Clock, runners: Sequence[Runner], outbox_sender: OutboxSender) -> None:
        self._store = store
        self._clock = clock
        self._runners = runners
        self._outbox_sender = outbox_sender
        self._alarm = Alarm(store, repo.due_by, repo.next_wakeup)
        self._visiting: set[int] = set()
        self._failing: dict[int, set[str]] = {}
        """By server, what failed at the last visit. A fault that lasts is logged once."""

    async def claim_due(self, serves: Serves) -> list[int]:
        """The servers to visit. Each must be passed to `visit` or `release`, and is not offered again meanwhile."""
        if self._store.outages.cause:
            return []
        claimed = [one for one in await self._alarm.due(self._clock()) if serves(one) and one not in self._visiting]
        self._visiting.update(claimed)
        return claimed

    def release(self, server_id: int) -> None:
        """Hand back a claimed server without a visit."""
        self._visiting.discard(server_id)

    async def visit(self, server_id: int, publisher: EventPublisher) -> None:
        known, failing = self._failing.pop(server_id, set()), set()

        def report(what: str) -> None:
            failing.add(what)
            if what not in known and not isinstance(sys.exception(), Unavailable):
                log.exception("%s failed in server %s, and will be tried again", what, server_id)

        try:
            await self._visit(server_id, publisher, report)
        except Exception:
            report("A visit")
        finally:
            self._visiting.discard(server_id)
            if failing:
                self._failing[server_id] = failing

    async def _visit(self, server_id: int, publisher: EventPublisher, report: Callable[[str], None]) -> None:
        started = self._clock()
        retry, moments = started + RETRY_SECONDS, []
        # Until the visit has succeeded, the row says when to try again.
        async with self._store.transaction(server_id) as tx:
            await repo.put_off(tx, server_id, retry)
        for runner in self._runners:
            try:
                async with self._store.transaction(server_id) as tx:
                    moments += await runner.advance(tx, server_id)
            except Exception:
                report(type(runner).__name__)
                moments.append(retry)
        moments += await self._outbox_sender.deliver(server_id, publisher)
        async with self._store.transaction(server_id) as tx:
            soonest = min((moment for moment in moments if moment > started), default=None)
            await repo.put_off(tx, server_id, soonest, if_at=retry)
