"""The HTTP health check, for a process supervisor."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord
from aiohttp import web

from bot.core.errors import Fatal
from bot.db.store import Store


@asynccontextmanager
async def endpoint(client: discord.AutoShardedClient, store: Store, host: str, port: int) -> AsyncIterator[None]:
    async def report(_: web.Request) -> web.Response:
        shards = client.shards.values()
        parts = {
            "discord": client.is_ready() and not any(shard.is_closed() for shard in shards),
            "database": await store.probe(),
        }
        latency = round(client.latency * 1000) if math.isfinite(client.latency) else None
        is_healthy = all(parts.values())
        return web.json_response({"ok": is_healthy, **parts, "latency_ms": latency}, status=200 if is_healthy else 503)

    app = web.Application()
    app.router.add_get("/health", report)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, UnicodeError):
            raise Fatal(f"Cannot listen on health_port {port}: it is in use, or health_host is not ours.") from None
        yield
    finally:
        await runner.cleanup()
