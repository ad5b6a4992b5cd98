"""A lock for each key, such as a match, a live card or a server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

TIMEOUT = 1.0
"""Seconds of waiting before `on_delay` is called. Discord wants an answer within three."""


class KeyedLock:
    """Waiters get their turn in order. A key's lock is freed when nobody holds or awaits it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def enter(self, key: Hashable, on_delay: Callable[[], Awaitable[None]] | None = None) -> AsyncIterator[None]:
        lock = self._locks.setdefault(key, asyncio.Lock())
        if on_delay is None or not lock.locked():
            async with lock:
                yield
            return
        # Our place in the queue is kept while `on_delay` runs, so a move made in time stays ahead of the timer.
        acquired = asyncio.ensure_future(lock.acquire())
        try:
            await asyncio.wait([acquired], timeout=TIMEOUT)
            if not acquired.done():
                await on_delay()
            await acquired
            yield
        finally:
            if not acquired.done():
                acquired.cancel()
            elif not acquired.cancelled():
                lock.release()
