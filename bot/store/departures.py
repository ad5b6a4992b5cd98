"""The little that is kept of a member who has deleted their data, under a hash of their id."""

import hashlib
from typing import NamedTuple

from bot.store.session import Reader, Transaction


class Departure(NamedTuple):
    fighters_made: int = 0
    debt: int = 0
    barred_until: int = 0
    meetings: int = 0
    meetings_until: int = 0

    def meetings_at(self, now: int) -> int:
        """They count as meetings with everyone, since who the rivals were is not kept."""
        return self.meetings if now < self.meetings_until else 0


def member_hash(server_id: int, member_id: int) -> str:
    return hashlib.sha256(f"{server_id}:{member_id}".encode()).hexdigest()


async def of(db: Reader, server_id: int, member_id: int) -> Departure:
    row = await db.one(
        f"SELECT {', '.join(Departure._fields)} FROM departures WHERE server_id = ? AND member_hash = ?",
        *(server_id, member_hash(server_id, member_id)),
    )
    return Departure(*row) if row else Departure()


async def servers_left(db: Reader, member_id: int) -> list[int]:
    servers = [row[0] for row in await db.all("SELECT DISTINCT server_id FROM departures")]
    return [server_id for server_id in servers if any(await of(db, server_id, member_id))]


async def save(tx: Transaction, server_id: int, member_id: int, departure: Departure) -> None:
    key = server_id, member_hash(server_id, member_id)
    await tx.run("DELETE FROM departures WHERE server_id = ? AND member_hash = ?", *key)
    if any(departure):
        await tx.run("INSERT INTO departures VALUES (?, ?, ?, ?, ?, ?, ?)", *key, *departure)
