"""Classifies failed requests to Discord."""

from datetime import timedelta

import aiohttp
import discord

from bot.live.delivery import NoAccess, Undelivered

UNDELIVERED = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
BAN_RISK_STATUSES = (401, 429)
"""Worth retrying, but slowly: Discord bans an IP address that gets too many of them."""
BAN_RISK_WAIT_SECONDS = 60
MISSING_ACCESS, TOO_MANY_EDITS = 50001, 30046
ALREADY_ACKNOWLEDGED = 40060
"""discord.py repeats an answer after a 5xx, and gets this if Discord had taken the first."""


def is_transient(error: Exception) -> bool:
    """Whether the same request is worth making again."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status in BAN_RISK_STATUSES


def may_have_landed(error: BaseException) -> bool:
    """Whether the request may have taken effect in spite of this error."""
    if isinstance(error, discord.HTTPException):
        return error.status >= 500 or error.code == ALREADY_ACKNOWLEDGED
    return not isinstance(error, discord.RateLimited)


def is_edit_limit(error: Exception, message_id: int) -> bool:
    """Whether an edit met Discord's limit for messages over an hour old, which a new message escapes.

    That is a 429, and discord.py drops its code if the wait is long.
    """
    if isinstance(error, discord.RateLimited):
        return discord.utils.utcnow() - discord.utils.snowflake_time(message_id) > timedelta(hours=1)
    return isinstance(error, discord.HTTPException) and error.code == TOO_MANY_EDITS


def undelivered(error: Exception) -> Undelivered:
    if isinstance(error, discord.RateLimited):
        return Undelivered(error.retry_after)
    if isinstance(error, discord.HTTPException) and error.status in BAN_RISK_STATUSES:
        return Undelivered(BAN_RISK_WAIT_SECONDS)
    return Undelivered() if is_transient(error) else NoAccess()


def cause(error: Exception) -> str:
    """One line for the log. A timeout has no text, and a proxy's error has a whole page."""
    return " ".join(str(error).split())[:200] or "no answer in time"
