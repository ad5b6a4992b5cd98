"""A lock for each id, which keeps the changes of one match or channel, and their messages, in order."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

TIMEOUT = 1.0
"""Seconds of waiting before `on_delay` is called. Discord wants an answer within three."""


class KeyedLock:
    """Requests to Discord can overtake each other, so without it an older edit could overwrite a newer one."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def enter(self, key: Hashable, on_delay: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        lock = self._locks.setdefault(key, asyncio.Lock())
        if not lock.locked():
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
