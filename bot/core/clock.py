"""The time is passed in, so that tests and the local page can set it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple

HOUR = 3600
DAY = 24 * HOUR

Clock = Callable[[], int]
"""Whole seconds since 1970, UTC."""


def system_clock() -> int:
    return int(time.time())


class Timer(NamedTuple):
    """For spans of time, which must not jump when the system's clock is set."""

    monotonic: Callable[[], float]
    sleep: Callable[[float], Awaitable[None]]


SYSTEM_TIMER = Timer(time.monotonic, asyncio.sleep)
