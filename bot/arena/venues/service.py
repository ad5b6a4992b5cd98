"""Advances a server's nights and tournaments whenever its wake-up row is due, and then sends its outbox.

Whatever changes them sets that row in its own transaction. What is due is worked out from the stored state, so a
missed or repeated wake-up does no harm, and many changes share one redraw.
"""

from collections.abc import Callable

from bot.arena.nights.service import Nights
from bot.arena.tournaments.service import Tournaments
from bot.arena.venues.outbox_sender import EventPublisher, OutboxSender
from bot.core.errors import Unavailable
from bot.db.store import Service
from bot.scheduler import repo as scheduler_repo
from bot.scheduler.service import RETRY_SECONDS, Deadlines, Job, ServerFilter


class Venues(Service):
    _nights: Nights
    _tournaments: Tournaments
    _outbox_sender: OutboxSender

    def job(self, publisher_for: Callable[[int], EventPublisher], is_present: ServerFilter) -> Job[int]:
        return Job(
            "Nights and tournaments",
            due=Deadlines(self._store, self._clock, scheduler_repo.due_by, scheduler_repo.next_wakeup).due,
            run=lambda server_id: self._advance(server_id, publisher_for(server_id)),
            server_of=lambda server_id: server_id,
            can_run=is_present,
            retry_seconds=0,  # The wake-up row sets the retry, so that a failing night does not slow a tournament.
        )

    async def _advance(self, server_id: int, publisher: EventPublisher) -> None:
        started = self._clock()
        retry_at = started + RETRY_SECONDS
        # Postponed first, so that a failure is retried, and a wake-up that is set meanwhile is kept.
        async with self._store.transaction(server_id) as tx:
            await scheduler_repo.postpone(tx, server_id, retry_at)
        wakeups, errors = [], []
        for service in (self._tournaments, self._nights):
            try:
                async with self._store.transaction(server_id) as tx:
                    wakeups += await service.advance(tx, server_id)
            except Exception as error:
                wakeups.append(retry_at)
                if not isinstance(error, Unavailable):
                    errors.append(error)
        wakeups += await self._outbox_sender.deliver(server_id, publisher)
        next_wakeup = min((at for at in wakeups if at > started), default=None)
        async with self._store.transaction(server_id) as tx:
            await scheduler_repo.postpone(tx, server_id, next_wakeup, if_at=retry_at)
        if errors:
            raise ExceptionGroup("A night or tournament could not advance", errors)
