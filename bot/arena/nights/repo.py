"""Arena nights, what was fought on them, and each server's weekly schedule."""

from typing import NamedTuple

from pydantic import TypeAdapter

from bot.arena.nights.rules import FightList, Night
from bot.arena.nights.schedule import Schedule
from bot.db.protocols import Reader, Transaction, Value

_FIGHT_LIST = TypeAdapter(FightList)
_SCHEDULE = TypeAdapter(Schedule)


class Appearance(NamedTuple):
    """One fighter in one decided fight."""

    match_id: int
    fighter_id: int
    name: str
    rank_points: int
    """Before the fight."""
    result: str
    points: int


async def _where(db: Reader, condition: str, *values: Value) -> list[Night]:
    query = f"SELECT id, server_id, opens_at, ends_at, reported, fight_list FROM nights WHERE {condition}"
    rows = await db.all(query, *values)
    return [
        Night(id_, server_id, opens_at, ends_at, bool(reported), _FIGHT_LIST.validate_json(fights))
        for id_, server_id, opens_at, ends_at, reported, fights in rows
    ]


async def get(db: Reader, server_id: int, night_id: int) -> Night | None:
    return next(iter(await _where(db, "server_id = ? AND id = ?", server_id, night_id)), None)


async def current(db: Reader, server_id: int, now: int) -> Night | None:
    """The night that is gathering or open."""
    return next(iter(await _where(db, "server_id = ? AND ends_at > ?", server_id, now)), None)


async def open_at(db: Reader, server_id: int, now: int) -> Night | None:
    night = await current(db, server_id, now)
    return night if night and night.opens_at <= now else None


async def latest(db: Reader, server_id: int, now: int) -> Night | None:
    """The last night that has opened."""
    condition = "server_id = ? AND opens_at <= ? AND opens_at <= ends_at ORDER BY ends_at DESC, id DESC LIMIT 1"
    return next(iter(await _where(db, condition, server_id, now)), None)


async def unreported(db: Reader, server_id: int) -> list[Night]:
    return await _where(db, "server_id = ? AND reported = 0 ORDER BY id", server_id)


async def save(tx: Transaction, night: Night) -> None:
    await tx.run(
        "INSERT INTO nights (id, server_id, opens_at, ends_at, reported, fight_list) VALUES (?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET opens_at = excluded.opens_at, ends_at = excluded.ends_at,"
        " reported = excluded.reported, fight_list = excluded.fight_list",
        *(night.id, night.server_id, night.opens_at, night.ends_at, int(night.reported)),
        _FIGHT_LIST.dump_json(night.fights).decode(),
    )


async def appearances(db: Reader, night_id: int) -> list[Appearance]:
    """In the order in which the fights were called."""
    query = (
        "SELECT b.match_id, b.fighter_id, f.name, b.rank_points, b.result, b.points"
        " FROM bouts b JOIN fighters f ON f.id = b.fighter_id"
        " WHERE b.night_id = ? AND b.ranked = 1 AND b.result IS NOT NULL ORDER BY b.match_id, b.fighter_id"
    )
    rows = await db.all(query, night_id)
    return [Appearance(*row) for row in rows]


async def gold_moved(db: Reader, night_id: int) -> dict[str, int]:
    """The gold that moved in the night's decided fights, by the ledger's reason."""
    query = (
        "SELECT reason, SUM(amount) FROM ledger"
        " WHERE match_id IN (SELECT match_id FROM bouts WHERE night_id = ? AND result IS NOT NULL) GROUP BY reason"
    )
    rows = await db.all(query, night_id)
    return {reason: int(gold) for reason, gold in rows}


async def schedule(db: Reader, server_id: int) -> Schedule | None:
    document = await db.value("SELECT document FROM schedules WHERE server_id = ?", server_id)
    return None if document is None else _SCHEDULE.validate_json(document)


async def save_schedule(tx: Transaction, server_id: int, schedule: Schedule | None) -> None:
    await tx.run("DELETE FROM schedules WHERE server_id = ?", server_id)
    if schedule:
        await tx.run("INSERT INTO schedules VALUES (?, ?)", server_id, _SCHEDULE.dump_json(schedule).decode())
