"""Watching a table of deadlines without asking the database every second."""

import math
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from bot.db.protocols import Reader
from bot.db.store import Store

T = TypeVar("T")

RELOOK_SECONDS = 10
"""Another process may set a deadline too, when a member deletes their data through it."""


class Alarm(Generic[T]):
    def __init__(
        self,
        store: Store,
        due_by: Callable[[Reader, int], Awaitable[list[T]]],
        soonest: Callable[[Reader], Awaitable[int | None]],
    ) -> None:
        self._store = store
        self._due_by = due_by
        self._soonest = soonest
        self._quiet_until, self._as_of = -math.inf, -1
        self._relook_at = -math.inf

    async def due(self, now: int) -> list[T]:
        # Counted ahead of the query, so that a deadline committed during it is seen next time.
        transactions = self._store.transactions
        if transactions != self._as_of or now >= self._relook_at:
            soonest = await self._soonest(self._store.reader)
            self._quiet_until, self._as_of = math.inf if soonest is None else soonest, transactions
            self._relook_at = now + RELOOK_SECONDS
        return await self._due_by(self._store.reader, now) if now >= self._quiet_until else []
