"""Whether a shard's gateway connection still carries anything.

discord.py notices a silent one only after a minute, and has no public way to ask sooner. So this module alone reaches
into its heartbeat, and `tests/wire` holds that against the real library.
"""

import asyncio
import math
import time
from contextlib import suppress

import discord
from discord.gateway import DiscordWebSocket

ANSWER_SECONDS = 3
"""A click that is held up for longer has failed."""
POLL_SECONDS = 0.02


def silent_seconds(client: discord.AutoShardedClient, shard_id: int) -> float:
    """How long ago Discord last sent anything."""
    socket = _socket(client, shard_id)
    if socket is None:
        return 0
    return time.perf_counter() - socket._keep_alive._last_recv if socket._keep_alive else math.inf


async def answers(client: discord.AutoShardedClient, shard_id: int) -> bool:
    """Send a heartbeat now, and wait for anything to come back."""
    socket = _socket(client, shard_id)
    if socket is None:
        return True
    if not (keep_alive := socket._keep_alive):
        return False
    asked_at = time.perf_counter()
    with suppress(OSError, discord.ConnectionClosed):  # A timeout is an `OSError` too.
        async with asyncio.timeout(ANSWER_SECONDS):
            await socket.send_heartbeat(keep_alive.beat())
            while keep_alive._last_recv < asked_at:  # noqa: ASYNC110 - discord.py has no event for it.
                await asyncio.sleep(POLL_SECONDS)
    return keep_alive._last_recv >= asked_at


def _socket(client: discord.AutoShardedClient, shard_id: int) -> DiscordWebSocket | None:
    """The local page has none."""
    socket = client._get_websocket(shard_id=shard_id)
    return socket if isinstance(socket, DiscordWebSocket) else None
