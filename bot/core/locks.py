"""Keeps each match's changes, and the messages that show them, in order."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

TIMEOUT = 1.0
"""Seconds. Discord wants an answer within three."""


class KeyedLock:
    """Requests to Discord overtake each other, and an older edit that landed last would freeze a board."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def enter(self, match_id: Hashable, on_delay: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        lock = self._locks.setdefault(match_id, asyncio.Lock())
        if not lock.locked():
            async with lock:
                yield
            return
        # Our place in the queue is kept while `on_delay` runs, so a move made in time stays ahead of the timer.
        turn = asyncio.ensure_future(lock.acquire())
        try:
            await asyncio.wait([turn], timeout=TIMEOUT)
            if not turn.done():
                await on_delay()
            await turn
            yield
        finally:
            if not turn.cancel() and not turn.cancelled():
                lock.release()
