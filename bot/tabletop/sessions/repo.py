"""A DM's sessions and their players. A channel has one session at a time."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from bot.db.protocols import Reader, Row, Transaction, Value
from bot.tabletop.rules.options import TableOptions
from bot.tabletop.sessions.models import Participant, Session

_OPTIONS = TypeAdapter(TableOptions)


async def _all(db: Reader, condition: str, *values: Value) -> list[Session]:
    rows = await db.all(
        "SELECT id, server_id, channel_id, dm_id, title, options, started_at, paused_at, ended_at"
        f" FROM sessions WHERE {condition}",
        *values,
    )
    return [replace(Session(*row), options=_OPTIONS.validate_json(row["options"])) for row in rows]


async def _first(db: Reader, condition: str, *values: Value) -> Session | None:
    return next(iter(await _all(db, condition, *values)), None)


async def get(db: Reader, server_id: int, session_id: int) -> Session | None:
    return await _first(db, "server_id = ? AND id = ?", server_id, session_id)


async def in_channel(db: Reader, server_id: int, channel_id: int) -> Session | None:
    """Running or paused."""
    return await _first(db, "server_id = ? AND channel_id = ? AND ended_at IS NULL", server_id, channel_id)


async def last_in_channel(db: Reader, server_id: int, channel_id: int) -> Session | None:
    return await _first(db, "server_id = ? AND channel_id = ? ORDER BY id DESC LIMIT 1", server_id, channel_id)


async def readable_by(db: Reader, server_id: int, channel_id: int, member_id: int) -> Sequence[Row]:
    """The id, title and start of the channel's sessions, and of those that the member ran elsewhere. Oldest first."""
    query = "SELECT id, title, started_at FROM sessions WHERE server_id = ? AND (channel_id = ? OR dm_id = ?)"
    return await db.all(f"{query} ORDER BY id", server_id, channel_id, member_id)


async def with_character(db: Reader, character_id: int) -> list[Session]:
    """The sessions, running or paused, in which the character has a seat."""
    condition = "ended_at IS NULL AND id IN (SELECT session_id FROM session_players WHERE character_id = ?)"
    return await _all(db, condition, character_id)


async def save(tx: Transaction, session: Session) -> None:
    await tx.run(
        "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET dm_id = excluded.dm_id,"
        " title = excluded.title, options = excluded.options, paused_at = excluded.paused_at,"
        " ended_at = excluded.ended_at",
        *(session.id, session.server_id, session.channel_id, session.dm_id, session.title),
        *(_OPTIONS.dump_json(session.options).decode(), session.started_at, session.paused_at, session.ended_at),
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
    await save_participant(tx, session, character_id)


async def unseat(tx: Transaction, session_id: int, member_id: int) -> None:
    await tx.run("DELETE FROM session_players WHERE session_id = ? AND member_id = ?", session_id, member_id)


async def save_participant(tx: Transaction, session: Session, character_id: int, xp: int = 0, gold: int = 0) -> None:
    """Stores the character's current name, and adds to what it was awarded in the session."""
    await tx.run(
        "INSERT INTO session_cast SELECT ?, id, server_id, owner_id, name, ?, ? FROM characters WHERE id = ?"
        " ON CONFLICT (session_id, character_id) DO UPDATE SET name = excluded.name,"
        " xp = session_cast.xp + excluded.xp, gold = session_cast.gold + excluded.gold",
        *(session.id, xp, gold, character_id),
    )


async def participants(db: Reader, session_id: int) -> list[Participant]:
    """A rerolled character has a new id, but is listed once."""
    rows = await db.all(
        "SELECT member_id, name, SUM(xp), SUM(gold) FROM session_cast WHERE session_id = ?"
        " GROUP BY member_id, name ORDER BY MIN(character_id)",
        session_id,
    )
    return [Participant(*row) for row in rows]


async def participant_names(db: Reader, session_id: int) -> dict[int, str]:
    """By character."""
    rows = await db.all("SELECT character_id, name FROM session_cast WHERE session_id = ?", session_id)
    return {row["character_id"]: row["name"] for row in rows}


async def replace_participant(tx: Transaction, session_id: int, member_id: int, stand_in: int, name: str) -> None:
    query = "UPDATE session_cast SET member_id = ?, name = ? WHERE session_id = ? AND member_id = ?"
    await tx.run(query, stand_in, name, session_id, member_id)


async def has_ended(db: Reader, session_id: int) -> bool:
    """Works even if the session's options are damaged."""
    return await db.one("SELECT 1 FROM sessions WHERE id = ? AND ended_at IS NOT NULL", session_id) is not None
