"""The client: opens the store, loads the cogs by name, and shuts down cleanly."""

from pathlib import Path

import discord
from discord import app_commands

from bot.config import Config
from bot.hosting.services import Hosting
from bot.store.database import Store
from cogs.core.client import Client

COGS = (
    "cogs.settings",
)
SHUTDOWN_PATIENCE = 5


class Critfizzle(Client):
    def __init__(self, config: Config) -> None:
        super().__init__(
            rate_limit=config.rate_limit,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=config.shard_count,
            shard_ids=config.shard_ids,
        )
        self._config = config
        self.store: Store | None = None

    async def setup_hook(self) -> None:
        self.store = await Store.open(Path(self._config.database))
        self.hosting = Hosting(self.store, clock=lambda: int(discord.utils.utcnow().timestamp()))
        for name in COGS:
            await self.load_extension(name)
        await self.tree.sync()

    async def close(self) -> None:
        await self.gate.close(SHUTDOWN_PATIENCE)
        await super().close()
        if self.store:
            await self.store.close()
