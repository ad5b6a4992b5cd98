"""For work that no member is there to try again."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from bot.core.errors import Unavailable

RETRY_SECONDS = 1

Result = TypeVar("Result")


async def retry_until_available(work: Callable[[], Awaitable[Result]]) -> Result:
    """Begin it again until the database takes it. The store logs the outage."""
    while True:
        with suppress(Unavailable):
            return await work()
        await asyncio.sleep(RETRY_SECONDS)
