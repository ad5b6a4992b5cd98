"""Runs the timers of all matches, nights and tournaments, but only for servers that can reach us."""

import asyncio
import logging
import math
from datetime import datetime

import discord
from discord.ext import tasks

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
            for server_id in await self.hosting.steward.claim_due(self._serves) if self.client.is_ready() else ():
                visit = self.hosting.steward.visit(server_id, Herald(self.client, server_id))
                self.client.gate.track(asyncio.create_task(visit))
        except Exception:
            log.exception("Could not read the deadlines")

    @Feature.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._online.discard(shard_id)
        self._lost_at.setdefault(shard_id, discord.utils.utcnow())

    @Feature.listener("on_shard_connect")
    @Feature.listener("on_shard_resumed")
    async def on_shard_back(self, shard_id: int) -> None:
        if task := asyncio.current_task():
            self.client.gate.track(task)
        lost_at = self._lost_at.pop(shard_id, None)
        away = (discord.utils.utcnow() - lost_at).total_seconds() if lost_at else math.inf
        try:
            boards = await self.hosting.timekeeper.forgive(lambda server_id: self._shard(server_id) == shard_id, away)
        finally:
            if shard_id not in self._lost_at:
                self._online.add(shard_id)
        await self.hosting.timekeeper.redraw(boards, self._presenter)

    def _serves(self, server_id: int) -> bool:
        return self._shard(server_id) in self._online

    def _shard(self, server_id: int) -> int:
        return (server_id >> 22) % (self.client.shard_count or 1)

    def _presenter(self) -> BoardPresenter:
        return BoardPresenter(self.client.boards)


async def setup(client: Client) -> None:
    await client.add_cog(Timers(client))
