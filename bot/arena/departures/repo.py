"""The SQL for departures. A row is stored under a hash of the member's id, and each part expires on its own."""

import hashlib
from typing import NamedTuple

from bot.db.protocols import Reader, Transaction

_EXPIRING = {
    "barred_until": ("barred_until",),
    "meetings_until": ("meetings", "meetings_until"),
    "gold_until": ("fighters_made", "debt", "gold_until"),
}
"""By the column that says when, the columns that expire."""


class Departure(NamedTuple):
    fighters_made: int = 0
    debt: int = 0
    gold_until: int = 0
    barred_until: int = 0
    meetings: int = 0
    """They count as meetings with everyone, since who the rivals were is not kept."""
    meetings_until: int = 0


_COLUMNS = ", ".join(Departure._fields)


def member_hash(server_id: int, member_id: int) -> str:
    return hashlib.sha256(f"{server_id}:{member_id}".encode()).hexdigest()


async def of(db: Reader, server_id: int, member_id: int, now: int) -> Departure:
    """Without the parts that have expired."""
    query = f"SELECT {_COLUMNS} FROM departures WHERE server_id = ? AND member_hash = ?"
    row = await db.one(query, server_id, member_hash(server_id, member_id))
    if row is None:
        return Departure()
    return Departure(**{name: row[name] for until, names in _EXPIRING.items() if row[until] > now for name in names})


async def by_server(db: Reader, member_id: int, now: int) -> dict[int, Departure]:
    rows = await db.all("SELECT DISTINCT server_id FROM departures")
    found = {server_id: await of(db, server_id, member_id, now) for (server_id,) in rows}
    return {server_id: departure for server_id, departure in found.items() if any(departure)}


async def save(tx: Transaction, server_id: int, member_id: int, departure: Departure) -> None:
    key = server_id, member_hash(server_id, member_id)
    await tx.run("DELETE FROM departures WHERE server_id = ? AND member_hash = ?", *key)
    if any(departure):
        insert = f"INSERT INTO departures (server_id, member_hash, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        await tx.run(insert, *key, *departure)


async def delete_expired(tx: Transaction, now: int) -> None:
    await tx.run(f"DELETE FROM departures WHERE {' AND '.join(f'{one} <= ?' for one in _EXPIRING)}", *[now] * 3)
    for until, names in _EXPIRING.items():
        cleared = ", ".join(f"{name} = 0" for name in names)
        await tx.run(f"UPDATE departures SET {cleared} WHERE {until} BETWEEN 1 AND ?", now)
