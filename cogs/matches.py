"""Runs the timers of all matches, nights and tournaments, but only for servers that can reach us."""

import asyncio
import logging
import math
from datetime import datetime

import discord
from discord.ext import tasks

from bot.hosting.presenter import Unavailable
from cogs.core.boards import BoardPresenter
from cogs.core.client import Client
from cogs.core.feature import Feature
from cogs.herald import Herald

log = logging.getLogger(__name__)


class Timers(Feature):
    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._online: set[int] = set()
        self._lost_at: dict[int, datetime] = {}
        """By shard."""
        self._server_lost_at: dict[int, datetime] = {}

    async def cog_load(self) -> None:
        await super().cog_load()
        self.tick.start()

    async def cog_unload(self) -> None:
        self.tick.cancel()

    @tasks.loop(seconds=1)
    async def tick(self) -> None:
        # A bot that is offline or shutting down takes no clicks, so nobody may lapse.
        if not self._online or self.client.gate.closed:
            return
        try:
            # A task each, so that one slow channel holds up no other.
            for ref in await self.hosting.timekeeper.claim_due(self._serves):
                self.client.gate.track(asyncio.create_task(self.hosting.timekeeper.expire(ref, self._presenter())))
            # The herald reads channels and roles from the cache, which is full only by then.
            for server_id in await self.hosting.steward.claim_due(self._is_present) if self.client.is_ready() else ():
                visit = self.hosting.steward.visit(server_id, Herald(self.client, server_id))
                self.client.gate.track(asyncio.create_task(visit))
        except Unavailable:
            return  # The store has logged it.
        except Exception:
            log.exception("Could not read the deadlines")

    @Feature.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._online.discard(shard_id)
        self._lost_at.setdefault(shard_id, discord.utils.utcnow())

    @Feature.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self.client.boards.arriving.add(shard_id)
        await self.on_shard_back(shard_id)

    @Feature.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        self.client.boards.arriving.discard(shard_id)

    @Feature.listener("on_shard_resumed")
    async def on_shard_back(self, shard_id: int) -> None:
        self._finish_before_closing()
        away = _seconds_since(self._lost_at.pop(shard_id, None))
        try:
            boards = await self.hosting.timekeeper.forgive(lambda server_id: self._shard(server_id) == shard_id, away)
        finally:
            if shard_id not in self._lost_at:
                self._online.add(shard_id)
        await self.hosting.timekeeper.redraw(boards, self._presenter)

    @Feature.listener("on_guild_remove")
    @Feature.listener("on_guild_unavailable")
    async def on_server_lost(self, server: discord.Guild) -> None:
        log.info("Server %s %s. Its games wait.", server.id, "is down" if server.unavailable else "has removed the bot")
        self._server_lost_at.setdefault(server.id, discord.utils.utcnow())
        self.client.boards.drop_handles(server.id)

    @Feature.listener("on_guild_join")
    @Feature.listener("on_guild_available")
    async def on_server_back(self, server: discord.Guild) -> None:
        """Every server passes here at each start, so only one that was lost costs a query."""
        self.hosting.matches.backlog.hurry(server.id)
        if lost_at := self._server_lost_at.pop(server.id, None):
            self._finish_before_closing()
            log.info("Server %s is back.", server.id)
            boards = await self.hosting.timekeeper.forgive(lambda id_: id_ == server.id, _seconds_since(lost_at))
            await self.hosting.timekeeper.redraw(boards, self._presenter)

    @Feature.listener("on_guild_channel_update")
    @Feature.listener("on_guild_role_update")
    @Feature.listener("on_member_update")
    async def on_access_changed(
        self, _: object, changed: discord.abc.GuildChannel | discord.Role | discord.Member
    ) -> None:
        self.hosting.matches.backlog.hurry(changed.guild.id)

    def _finish_before_closing(self) -> None:
        if task := asyncio.current_task():
            self.client.gate.track(task)

    def _is_present(self, server_id: int) -> bool:
        server = self.client.get_guild(server_id)
        return self._serves(server_id) and server is not None and not server.unavailable

    def _serves(self, server_id: int) -> bool:
        return self._shard(server_id) in self._online

    def _shard(self, server_id: int) -> int:
        return (server_id >> 22) % (self.client.shard_count or 1)

    def _presenter(self) -> BoardPresenter:
        return BoardPresenter(self.client.boards)


def _seconds_since(moment: datetime | None) -> float:
    return (discord.utils.utcnow() - moment).total_seconds() if moment else math.inf


async def setup(client: Client) -> None:
    await client.add_cog(Timers(client))
