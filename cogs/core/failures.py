"""What a request that Discord did not take means for whoever made it."""

import aiohttp
import discord

from bot.hosting.presenter import ShutOut, Undelivered

UNDELIVERED = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
HELD_AGAINST_US = (401, 429)
"""These pass, with a new bot token or with time, but count towards Discord's ban of an address."""
COOLING_SECONDS = 60


def may_pass(error: Exception) -> bool:
    """Whether the same request is worth making again."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status in HELD_AGAINST_US


def undelivered(error: Exception) -> Undelivered:
    if isinstance(error, discord.RateLimited):
        return Undelivered(error.retry_after)
    if isinstance(error, discord.HTTPException) and error.status in HELD_AGAINST_US:
        return Undelivered(COOLING_SECONDS)
    return Undelivered() if may_pass(error) else ShutOut()


def cause(error: Exception) -> str:
    """One line for the log. A timeout has no text, and a proxy's error has a whole page."""
    return " ".join(str(error).split())[:200] or "no answer in time"
