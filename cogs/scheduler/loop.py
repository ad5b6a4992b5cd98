"""The loop that drives the scheduler, but only for the shards that members can reach."""

import logging
import math
import time

import discord
from discord.ext import tasks

from bot.core.errors import Unavailable
from bot.scheduler.lease import ShardLease
from bot.scheduler.service import Scheduler, Task
from cogs.core.client import Feature
from cogs.scheduler import heartbeat

log = logging.getLogger(__name__)

QUIET_SECONDS = 10
"""A shard that has heard nothing for this long is sent a heartbeat, so that we know when an outage began."""


class SchedulerCog(Feature):
    lease: ShardLease
    scheduler: Scheduler

    def __post_init__(self) -> None:
        self._online: set[int] = set()
        """The shards whose jobs run."""
        self._heard_at: dict[int, float] = {}
        """By shard, when Discord last reached it while it was online. An outage counts from then."""
        self._connected: set[int] = set()
        self._silent_since: dict[int, float] = {}
        """The shards that are connected, but did not answer a heartbeat that was sent then."""

    async def cog_load(self) -> None:
        self.tick.start()

    async def cog_unload(self) -> None:
        self.tick.cancel()

    @tasks.loop(seconds=1)
    async def tick(self) -> None:
        try:
            # A bot that is shutting down takes no clicks, so no turn may time out.
            if not self.client.gate.closed:
                self._watch_shards()
            await self.lease.renew_if_due()
            if self.lease.is_lost:
                await self.client.close()
            elif self._online and self.lease.is_valid and not self.client.gate.closed:
                await self._claim_due()
        except Unavailable:
            return  # The store has logged it.
        except Exception:
            log.exception("Could not run the scheduler")

    def _watch_shards(self) -> None:
        now = _now()
        for shard_id in self._online:
            heard_at = now - heartbeat.silent_seconds(self.client, shard_id)
            self._heard_at[shard_id] = max(heard_at, self._heard_at[shard_id])
        if self._heard_at.keys() >= set(self.client.shard_ids or range(self.client.shard_count or 1)):
            self.lease.connected_at = int(min(self._heard_at.values()))
        for shard_id, since in list(self._silent_since.items()):
            if heartbeat.silent_seconds(self.client, shard_id) < time.perf_counter() - since:
                log.info("Shard %s answers again.", shard_id)
                del self._silent_since[shard_id]
                self.client.gate.start(self.on_shard_back(shard_id))

    async def _claim_due(self) -> None:
        by_shard: dict[int, list[Task]] = {}
        for shard_id in self._online:
            if heartbeat.silent_seconds(self.client, shard_id) > QUIET_SECONDS:
                by_shard[shard_id] = []  # It gets a heartbeat even with nothing due.
        try:
            for task in await self.scheduler.claim_due(self._serves):
                if task.server_id is None:
                    self.client.gate.start(self.scheduler.run(task))
                else:
                    by_shard.setdefault(self._shard(task.server_id), []).append(task)
        finally:
            for shard_id, due in by_shard.items():
                self.client.gate.start(self._run_if_alive(shard_id, due))

    async def _run_if_alive(self, shard_id: int, due: list[Task]) -> None:
        """A deadline counts only once the connection is known to have been alive after it."""
        asked_at = time.perf_counter()
        if not await heartbeat.answers(self.client, shard_id) and shard_id in self._online:
            log.warning("Shard %s does not answer a heartbeat. Its timers wait.", shard_id)
            self._online.discard(shard_id)
            self._silent_since[shard_id] = asked_at
        for task in due:
            if shard_id in self._online and not self.client.gate.closed:
                self.client.gate.start(self.scheduler.run(task))  # So that a slow one holds up no other.
            else:
                self.scheduler.release(task)

    @Feature.listener()
    async def on_shard_disconnect(self, shard_id: int) -> None:
        self._online.discard(shard_id)
        self._connected.discard(shard_id)
        self._silent_since.pop(shard_id, None)

    @Feature.listener()
    async def on_shard_connect(self, shard_id: int) -> None:
        self.client.messages.starting_shards.add(shard_id)
        await self.on_shard_back(shard_id)

    @Feature.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        self.client.messages.starting_shards.discard(shard_id)

    @Feature.listener("on_shard_resumed")
    async def on_shard_back(self, shard_id: int) -> None:
        self.client.gate.track_current_task()
        self._connected.add(shard_id)
        now, last_run = _now(), self.lease.connected_at or -math.inf
        try:
            await self.scheduler.reconnect(
                lambda server_id: self._shard(server_id) == shard_id,
                away=max(now - self._heard_at.get(shard_id, last_run), 0),
                restarted=shard_id not in self._heard_at,
            )
        finally:
            self._heard_at[shard_id] = now
            if shard_id in self._connected:
                self._online.add(shard_id)

    def _serves(self, server_id: int) -> bool:
        return self._shard(server_id) in self._online

    def _shard(self, server_id: int) -> int:
        return (server_id >> 22) % (self.client.shard_count or 1)


def _now() -> float:
    return discord.utils.utcnow().timestamp()
