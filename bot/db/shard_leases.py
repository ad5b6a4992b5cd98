"""Which process serves each shard."""

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

from bot.db.protocols import Reader, Transaction


class Shard(NamedTuple):
    id: int
    total: int

    def overlaps(self, other: "Shard") -> bool:
        """Whether some server belongs to both, even if the two are counted out of different totals."""
        return (self.id - other.id) % gcd(self.total, other.total) == 0


class Lease(NamedTuple):
    shard: Shard
    holder: int | None
    renewals: int
    connected_at: int | None


async def overlapping(db: Reader, shards: list[Shard]) -> list[Lease]:
    query = (
        "SELECT shard_id, shard_count, holder, renewals, connected_at FROM shard_leases ORDER BY shard_count, shard_id"
    )
    rows = await db.all(query)
    leases = [Lease(Shard(id_, total), *rest) for id_, total, *rest in rows]
    return [lease for lease in leases if any(map(lease.shard.overlaps, shards))]


async def replace(tx: Transaction, old: Iterable[Lease], new: Iterable[Lease]) -> None:
    for lease in old:
        await tx.run("DELETE FROM shard_leases WHERE shard_id = ? AND shard_count = ?", *lease.shard)
    for lease in new:
        await tx.run("INSERT INTO shard_leases VALUES (?, ?, ?, ?, ?)", *lease.shard, *lease[1:])


async def renew(tx: Transaction, holder: int, connected_at: int | None) -> int:
    """Returns how many shards the holder still has."""
    query = "UPDATE shard_leases SET renewals = renewals + 1, connected_at = ? WHERE holder = ?"
    await tx.run(query, connected_at, holder)
    return await tx.count("SELECT COUNT(*) FROM shard_leases WHERE holder = ?", holder)


async def release(tx: Transaction, holder: int, connected_at: int | None) -> None:
    await tx.run("UPDATE shard_leases SET holder = NULL, connected_at = ? WHERE holder = ?", connected_at, holder)


async def delete_released(tx: Transaction) -> None:
    await tx.run("DELETE FROM shard_leases WHERE holder IS NULL")
