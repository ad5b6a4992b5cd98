"""The client: opens the store, loads the cogs by name, and shuts down cleanly."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack
from pathlib import Path

import discord
from discord import app_commands
from yarl import URL

from bot.app import health
from bot.app.command_sync import sync_if_changed
from bot.app.wiring import add_cogs
from bot.arena.rules import ruleset
from bot.core.config import Config
from bot.core.database_address import is_postgres
from bot.db import daily_backups, drivers
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.scheduler.lease import HANDOVER_SECONDS, end_all_leases
from bot.services import Services
from cogs.core.client import Client

SHUTDOWN_TIMEOUT = 5
MAX_RATE_LIMIT_SLEEP = 30  # The least that discord.py accepts. Left unset, it may sleep for hours.


def _now() -> int:
    return int(discord.utils.utcnow().timestamp())


class Critfizzle(Client):
    def __init__(
        self,
        config: Config,
        randomness: Randomness | None = None,
        standard_source: Callable[[], str] = ruleset.standard_source,
    ) -> None:
        super().__init__(
            rate_limit=config.rate_limit,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            max_ratelimit_timeout=MAX_RATE_LIMIT_SLEEP,
            shard_count=config.shard_count,
            shard_ids=config.shard_ids,
        )
        self._config = config
        self._randomness = randomness
        self._standard_source = standard_source
        self._shutdown: asyncio.Task[None] | None = None
        self._backup_folder = Path(config.backup_folder) if config.backup_folder else None
        self._chores = AsyncExitStack()
        self.store: Store | None = None

    async def login(self, token: str) -> None:
        """The store opens first, so that a fault in it shows before any call to Discord."""
        config, is_shared = self._config, is_postgres(self._config.database)
        await drivers.wait_until_free(config.database, HANDOVER_SECONDS)
        if folder := config.daily_backup_folder:
            daily_backups.keep_last_if_database_is_missing(config.database, folder)
        self.store = await Store.open(config.database, self._backup_folder, end_all_leases if is_shared else None)
        self.services = Services(self.store, _now, self._randomness, self._standard_source)
        self.use(self.services.lease.require_valid, self.services.settings, self.services.matches)
        with drivers.as_store_error(config.database):
            await self.services.lease.acquire(config.shard_ids, config.shard_count, shared=is_shared)
        await super().login(token)

    async def setup_hook(self) -> None:
        await self._start_chores()
        await add_cogs(self, self.services)
        await sync_if_changed(self)

    async def _start_chores(self) -> None:
        assert self.store
        config, start = self._config, self._chores.enter_async_context
        if config.health_port:
            await start(health.endpoint(self, self.store, config.health_host, config.health_port))
        if (folder := config.daily_backup_folder) and 0 in (config.shard_ids or [0]):  # Of several processes, only one.
            await start(daily_backups.running(config.database, folder, config.backups_kept))

    async def launch_shard(self, gateway: URL, shard_id: int, *, initial: bool = False) -> None:
        # When Discord chooses the number of shards, discord.py would take Discord's address over the operator's.
        gateway = URL(self._config.gateway_url or gateway)
        if initial:
            # Fail now on a wrong address. discord.py would retry it for ever, with a traceback each time.
            probe = await self.http.ws_connect(str(gateway))
            await probe.close()
        await super().launch_shard(gateway, shard_id, initial=initial)

    async def close(self) -> None:
        """Let work under way finish, then disconnect. Every caller waits for the same shutdown."""
        if self.store:
            self._shutdown = self._shutdown or asyncio.create_task(self._shut_down(self.store))
            await asyncio.shield(self._shutdown)

    async def _shut_down(self, store: Store) -> None:
        try:
            await self.gate.close(SHUTDOWN_TIMEOUT)
            await self._chores.aclose()
            await super().close()
            await self.services.lease.release()
        finally:
            # An open aiosqlite connection is a thread, and would keep the process alive.
            await asyncio.gather(store.close(), self.services.close())
