"""A lease on this process's shards, so that no two processes serve the same server.

It is a row that the holder keeps renewing, since a database lock would not outlast a connection or pass a pooler.
Each process times the renewals by its own clock, so the machines need not agree on the time.
"""

import logging
import math
import secrets
from contextlib import suppress

from bot.core.clock import SYSTEM_TIMER, Timer
from bot.core.errors import Fatal, Unavailable
from bot.db import shard_leases
from bot.db.protocols import Reader, Transaction
from bot.db.schema import NO_SERVER
from bot.db.shard_leases import Lease, Shard
from bot.db.store import Service

log = logging.getLogger(__name__)

EVERY_SHARD = Shard(0, 1)
RENEW_SECONDS = 3
VALID_SECONDS = 10
"""How long a renewal lasts. After that, the holder serves nothing until it has renewed again."""
EXPIRY_SECONDS = 15
"""How long a lease must go unrenewed before another process may take it."""
HANDOVER_SECONDS = 30
"""How long a new process waits for a running one to stop, as it does in a rolling restart."""
POLL_SECONDS = 0.5
GRACE_SECONDS = 1.5
"""How long a command waits for an overdue renewal. If the lease has a new holder, that process answers first."""
UNSHARED_RENEW_SECONDS = 30
"""SQLite's lock keeps other processes out, so there a renewal only records that the bot was connected."""


class ShardLease(Service):
    _timer: Timer = SYSTEM_TIMER

    def __post_init__(self) -> None:
        self._holder = secrets.randbits(62)
        self._shards: list[Shard] = []
        self._is_shared = False
        self._valid_until = -math.inf
        self._renewed_at = self._clock()
        self.connected_at: int | None = None
        """When these shards were last connected to Discord, through this process or the one before it."""
        self.is_lost = False

    @property
    def is_valid(self) -> bool:
        return not self._is_shared or self._timer.monotonic() < self._valid_until

    async def acquire(self, shard_ids: list[int] | None, shard_count: int | None, *, shared: bool) -> None:
        """With no ids, every shard. `shared` is whether other processes can have the database open. Raises `Fatal`."""
        wanted = [Shard(id_, shard_count) for id_ in shard_ids] if shard_ids and shard_count else [EVERY_SHARD]
        self._is_shared = shared
        while not self._shards:
            if shared:
                remedy = "Stop it first, or give each process shard_ids of its own."
                free = await _wait_until_free(self._store.reader, self._timer, wanted, remedy)
            else:
                free = await shard_leases.overlapping(self._store.reader, wanted)
            started = self._timer.monotonic()
            async with self._store.transaction(NO_SERVER) as tx:
                if await shard_leases.overlapping(tx, wanted) != free:
                    continue  # Another process was quicker.
                # Unknown if any of the shards has never been connected.
                self.connected_at = min((one.connected_at or 0 for one in free), default=0) or None
                await shard_leases.replace(tx, free, [Lease(one, self._holder, 0, self.connected_at) for one in wanted])
            self._shards, self._valid_until = wanted, started + VALID_SECONDS

    async def renew_if_due(self) -> None:
        interval = RENEW_SECONDS if self._is_shared else UNSHARED_RENEW_SECONDS
        # `abs`, since the system's clock may be put back.
        if abs(self._clock() - self._renewed_at) < interval:
            return
        started = self._timer.monotonic()
        async with self._store.transaction(NO_SERVER) as tx:
            held = await shard_leases.renew(tx, self._holder, self.connected_at)
        self._renewed_at = self._clock()
        self.is_lost = self._is_shared and held < len(self._shards)
        self._valid_until = -math.inf if self.is_lost else started + VALID_SECONDS

    async def require_valid(self) -> None:
        """Raises `Unavailable` if another process may have taken over."""
        if not self.is_valid:
            await self._timer.sleep(GRACE_SECONDS)
            if not self.is_valid:
                raise Unavailable("the lease on the shards has not been renewed")

    async def release(self) -> None:
        """Let the next process start at once. If this fails, it waits for the lease to expire."""
        if self._shards:
            with suppress(Unavailable):
                async with self._store.transaction(NO_SERVER) as tx:
                    await shard_leases.release(tx, self._holder, self.connected_at)


async def end_all_leases(tx: Transaction, timer: Timer = SYSTEM_TIMER) -> None:
    """Before a shared database is migrated, since a process of the old release must not go on. Raises `Fatal`."""
    if "shard_leases" in await tx.tables():
        remedy = "This release upgrades it, so stop every process first."
        free = await _wait_until_free(tx, timer, [EVERY_SHARD], remedy)
        await shard_leases.replace(tx, free, [one._replace(holder=None) for one in free])


async def _wait_until_free(db: Reader, timer: Timer, wanted: list[Shard], remedy: str) -> list[Lease]:
    """Returns the leases on those shards, once each is released or expired."""
    started = changed_at = timer.monotonic()
    last_seen: list[Lease] = []
    while True:
        found = await shard_leases.overlapping(db, wanted)
        held, now = [one for one in found if one.holder is not None], timer.monotonic()
        if not held or (held == last_seen and now >= changed_at + EXPIRY_SECONDS):
            return found
        if not last_seen:
            log.info("Another process has %s. Waiting for it to stop.", _describe(held[0].shard))
        if held != last_seen:
            if now >= started + HANDOVER_SECONDS:
                raise Fatal(f"Another Critfizzle is running {_describe(held[0].shard)} on this database. {remedy}")
            last_seen, changed_at = held, now
        await timer.sleep(POLL_SECONDS)


def _describe(shard: Shard) -> str:
    return "every shard" if shard.total == 1 else f"shard {shard.id} of {shard.total}"
