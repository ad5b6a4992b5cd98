"""Watching a table of deadlines without asking the database every second."""

import math
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from bot.core.clock import Clock
from bot.db.protocols import Reader
from bot.db.store import Store

Key = TypeVar("Key")

MAX_CACHE_SECONDS = 10
"""Another process may set a deadline too, when a member deletes their data through it."""


class Deadlines(Generic[Key]):
    """Caches the earliest deadline until the next transaction ends."""

    def __init__(
        self,
        store: Store,
        clock: Clock,
        due_by: Callable[[Reader, int], Awaitable[list[Key]]],
        earliest: Callable[[Reader], Awaitable[int | None]],
    ) -> None:
        self._store = store
        self._clock = clock
        self._due_by = due_by
        self._read_earliest = earliest
        self._earliest: int | None = None
        self._transactions = -1
        self._expires_at = -math.inf

    async def due(self) -> list[Key]:
        # Counted before the query, so that a deadline committed during it is seen next time.
        now, transactions = self._clock(), self._store.transactions
        if transactions != self._transactions or now >= self._expires_at:
            self._earliest = await self._read_earliest(self._store.reader)
            self._transactions, self._expires_at = transactions, now + MAX_CACHE_SECONDS
        if self._earliest is None or now < self._earliest:
            return []
        return await self._due_by(self._store.reader, now)
