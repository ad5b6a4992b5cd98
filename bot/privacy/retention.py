"""Erasing what is kept only for a while, without anyone having to act."""

from bot.arena.departures import repo as departure_repo
from bot.core.clock import Clock
from bot.db.schema import NO_SERVER
from bot.db.store import Store
from bot.privacy.repo import deletion_requests
from bot.scheduler.service import Job
from bot.servers.payloads import repo as payload_repo
from bot.servers.payloads.service import DAYS_KEPT
from bot.tabletop.tables import repo as table_repo

SWEEP_SECONDS = 3600
DAY = 86_400


class Retention:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    def job(self) -> Job[str]:
        async def due() -> list[str]:
            return ["every server"]

        return Job("Erasing old data", due, lambda _: self.sweep(), lambda _: None, poll_seconds=SWEEP_SECONDS)

    async def sweep(self) -> None:
        now = self._clock()
        for delete, moment in (
            (departure_repo.delete_expired, now),
            (payload_repo.forget_before, now - DAYS_KEPT * DAY),
            (table_repo.drop_drafts_before, now - DAY),
            (deletion_requests.delete_finished_before, now - DAY),
        ):
            async with self._store.transaction(NO_SERVER) as tx:
                await delete(tx, moment)
        await self._store.erase_deleted()
