"""Sends a request whenever its bucket has one left, and fails it rather than wait long for one.

discord.py has only `max_ratelimit_timeout` for this. Unset, a request may sleep for hours. Set, it also refuses every
request whose bucket resets later than that, even with requests left, such as a channel's second thread.
"""

import asyncio
from datetime import timedelta

import aiohttp
import discord
from discord.http import HTTPClient, Ratelimit

MAX_SLEEP = 10
"""Seconds, for one 429 or one empty bucket. discord.py makes up to five tries."""
MAX_QUEUE_WAIT = 15
"""Seconds, behind other requests of the same bucket."""


class Bucket(Ratelimit):
    """Hides a distant reset time from discord.py, and refuses requests only once the bucket is empty."""

    def __init__(self, max_ratelimit_timeout: float | None) -> None:
        super().__init__(max_ratelimit_timeout)
        self._empty_until = discord.utils.utcnow()

    def update(self, response: aiohttp.ClientResponse, *, use_clock: bool = False) -> None:
        super().update(response, use_clock=use_clock)
        if self.reset_after > MAX_SLEEP:
            if response.headers["X-RateLimit-Remaining"] == "0":
                self._empty_until = discord.utils.utcnow() + timedelta(seconds=self.reset_after)
            self.reset_after, self.expires = 0, asyncio.get_running_loop().time() + MAX_SLEEP

    async def acquire(self) -> None:
        if (wait := (self._empty_until - discord.utils.utcnow()).total_seconds()) > 0:
            raise discord.RateLimited(wait)
        # Only this wait is safe to cancel. Cancelled during a global 429, discord.py would block all later requests.
        try:
            async with asyncio.timeout(MAX_QUEUE_WAIT):
                await super().acquire()
        except TimeoutError:
            raise discord.RateLimited(self.reset_after) from None


def limit_waits(http: HTTPClient) -> None:
    """From now on, a request that would wait longer raises `discord.RateLimited`."""
    http.max_ratelimit_timeout = MAX_SLEEP  # The constructor takes nothing under 30.
    discord.http.Ratelimit = Bucket  # type: ignore[misc]  # discord.py has no setting for its bucket class.
