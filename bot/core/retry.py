"""Retrying background work through an outage of the database."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from bot.core.errors import Unavailable

RETRY_SECONDS = 1

Result = TypeVar("Result")


async def retry_until_available(work: Callable[[], Awaitable[Result]]) -> Result:
    """Repeat `work` until it does not raise `Unavailable`. The store logs the outage."""
    while True:
        with suppress(Unavailable):
            return await work()
        await asyncio.sleep(RETRY_SECONDS)
