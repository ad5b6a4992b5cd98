"""The answer to a stale click."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from bot.core.stale import Stale
from cogs.core.text import plain


@asynccontextmanager
async def redraw_if_stale(redraw: Callable[[str], Awaitable[None]]) -> AsyncIterator[None]:
    """If the block raises `Stale`, `redraw` gets its notice as markup, and answers with how things stand now."""
    try:
        yield
    except Stale as stale:
        await redraw(plain(str(stale)))
