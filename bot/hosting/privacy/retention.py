"""Erasing what is kept only for a while, without anyone having to act."""

import math

from bot.hosting.clock import Clock
from bot.hosting.long_texts import DAYS_KEPT
from bot.store import departures, long_texts, tables
from bot.store.database import Store
from bot.store.privacy import deletion_requests
from bot.store.schema import NO_SERVER

SWEEP_SECONDS = 3600
DAY = 86_400


class Retention:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._swept_at = -math.inf

    async def sweep_if_due(self) -> None:
        now = self._clock()
        if abs(now - self._swept_at) < SWEEP_SECONDS:  # `abs`, since the system's clock may be put back.
            return
        for delete, moment in (
            (departures.delete_expired, now),
            (long_texts.forget_before, now - DAYS_KEPT * DAY),
            (tables.drop_drafts_before, now - DAY),
            (deletion_requests.delete_finished_before, now - DAY),
        ):
            async with self._store.transaction(NO_SERVER) as tx:
                await delete(tx, moment)
        await self._store.erase_deleted()
        self._swept_at = now
