"""A DM's sessions, their players and their logs. A channel has one session at a time."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.store.ids import new_id
from bot.store.session import Reader, Transaction, Value
from bot.tabletop.options import TableOptions

_OPTIONS = TypeAdapter(TableOptions)


@dataclass(frozen=True)
class Session:
    id: int
    server_id: int
    channel_id: int
    dm_id: int
    title: str
    options: TableOptions
    started_at: int
    paused_at: int | None = None
    ended_at: int | None = None


class Entry(NamedTuple):
    """A line of the log, in plain text."""

    member_id: int
    kind: str
    text: str
    """Empty if it is for the DM alone."""
    secret_text: str = ""
    """The DM's version, if that says more."""


async def _where(db: Reader, condition: str, *values: Value) -> Session | None:
    row = await db.one(
        "SELECT id, server_id, channel_id, dm_id, title, options, started_at, paused_at, ended_at"
        f" FROM sessions WHERE {condition}",
        *values,
    )
    return Session(**dict(row) | {"options": _OPTIONS.validate_json(row["options"])}) if row else None


async def get(db: Reader, server_id: int, session_id: int) -> Session | None:
    return await _where(db, "server_id = ? AND id = ?", server_id, session_id)


async def in_channel(db: Reader, server_id: int, channel_id: int) -> Session | None:
    """Running or paused."""
    return await _where(db, "server_id = ? AND channel_id = ? AND ended_at IS NULL", server_id, channel_id)


async def save(tx: Transaction, one: Session) -> None:
    await tx.run(
        "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET dm_id = excluded.dm_id,"
        " title = excluded.title, options = excluded.options, paused_at = excluded.paused_at,"
        " ended_at = excluded.ended_at",
        *(one.id, one.server_id, one.channel_id, one.dm_id, one.title, _OPTIONS.dump_json(one.options).decode()),
        *(one.started_at, one.paused_at, one.ended_at),
    )


async def players(db: Reader, session_id: int) -> dict[int, int]:
    """Each member's character id."""
    rows = await db.all(
        "SELECT member_id, character_id FROM session_players WHERE session_id = ? ORDER BY character_id", session_id
    )
    return {row["member_id"]: row["character_id"] for row in rows}


async def seat(tx: Transaction, session: Session, member_id: int, character_id: int) -> None:
    await tx.run(
        "INSERT INTO session_players VALUES (?, ?, ?, ?)"
        " ON CONFLICT (session_id, member_id) DO UPDATE SET character_id = excluded.character_id",
        *(session.id, member_id, session.server_id, character_id),
    )


async def record(tx: Transaction, session: Session, entry: Entry, now: int) -> None:
    await tx.run(
        "INSERT INTO session_log VALUES (?, ?, ?, ?, ?, ?, ?, ?)", new_id(), session.id, session.server_id, now, *entry
    )
