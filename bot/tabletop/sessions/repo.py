"""A DM's sessions and their players. A channel has one session at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.db.ids import new_id
from bot.db.protocols import Reader, Row, Transaction, Value
from bot.tabletop.rules.options import TableOptions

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


class Part(NamedTuple):
    """A character's part in a session."""

    member_id: int
    name: str
    xp: int
    gold: int


async def _all(db: Reader, condition: str, *values: Value) -> list[Session]:
    rows = await db.all(
        "SELECT id, server_id, channel_id, dm_id, title, options, started_at, paused_at, ended_at"
        f" FROM sessions WHERE {condition}",
        *values,
    )
    return [replace(Session(*row), options=_OPTIONS.validate_json(row["options"])) for row in rows]


async def _where(db: Reader, condition: str, *values: Value) -> Session | None:
    return next(iter(await _all(db, condition, *values)), None)


async def get(db: Reader, server_id: int, session_id: int) -> Session | None:
    return await _where(db, "server_id = ? AND id = ?", server_id, session_id)


async def in_channel(db: Reader, server_id: int, channel_id: int) -> Session | None:
    """Running or paused."""
    return await _where(db, "server_id = ? AND channel_id = ? AND ended_at IS NULL", server_id, channel_id)


async def last_in_channel(db: Reader, server_id: int, channel_id: int) -> Session | None:
    return await _where(db, "server_id = ? AND channel_id = ? ORDER BY id DESC LIMIT 1", server_id, channel_id)


async def in_reach(db: Reader, server_id: int, channel_id: int, member_id: int) -> Sequence[Row]:
    """The id, title and start of the channel's, and of those that the member ran elsewhere. Oldest first."""
    query = "SELECT id, title, started_at FROM sessions WHERE server_id = ? AND (channel_id = ? OR dm_id = ?)"
    return await db.all(f"{query} ORDER BY id", server_id, channel_id, member_id)


async def seating(db: Reader, character_id: int) -> list[Session]:
    """The sessions, running or paused, in which the character has a seat."""
    condition = "ended_at IS NULL AND id IN (SELECT session_id FROM session_players WHERE character_id = ?)"
    return await _all(db, condition, character_id)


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
    await credit(tx, session, character_id, 0, 0)


async def unseat(tx: Transaction, session_id: int, member_id: int) -> None:
    await tx.run("DELETE FROM session_players WHERE session_id = ? AND member_id = ?", session_id, member_id)


async def credit(tx: Transaction, session: Session, character_id: int, xp: int, gold: int) -> None:
    await tx.run(
        "INSERT INTO session_cast SELECT ?, id, server_id, owner_id, name, ?, ? FROM characters WHERE id = ?"
        " ON CONFLICT (session_id, character_id) DO UPDATE SET name = excluded.name,"
        " xp = session_cast.xp + excluded.xp, gold = session_cast.gold + excluded.gold",
        *(session.id, xp, gold, character_id),
    )


async def cast(db: Reader, session_id: int) -> list[Part]:
    """A rerolled character has a new id, but is listed once."""
    rows = await db.all(
        "SELECT member_id, name, SUM(xp), SUM(gold) FROM session_cast WHERE session_id = ?"
        " GROUP BY member_id, name ORDER BY MIN(character_id)",
        session_id,
    )
    return [Part(*row) for row in rows]


async def cast_names(db: Reader, session_id: int) -> dict[int, str]:
    """By character."""
    rows = await db.all("SELECT character_id, name FROM session_cast WHERE session_id = ?", session_id)
    return {row["character_id"]: row["name"] for row in rows}


async def seal(tx: Transaction, session: Session, member_id: int, text: str) -> int:
    """Returns the envelope's id."""
    envelope_id = new_id()
    await tx.run(
        "INSERT INTO session_envelopes VALUES (?, ?, ?, ?, ?)",
        *(envelope_id, session.id, session.server_id, text, member_id),
    )
    return envelope_id


async def unseal(db: Reader, session_id: int, envelope_id: int) -> str | None:
    row = await db.one("SELECT text FROM session_envelopes WHERE session_id = ? AND id = ?", session_id, envelope_id)
    return str(row["text"]) if row else None
