"""What a deletion reads and rewrites of a DM's sessions."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.db.protocols import CONTAINS, Reader, Row, Transaction, containing

_BATCH_LINES, _BATCH_ROLLS = 200, 25
_UNATTRIBUTED = "kind = 'table' AND NOT EXISTS (SELECT 1 FROM session_log_authors WHERE line_id = session_log.id)"
"""Rolls on tables from before the log recorded whose rows they quote."""


class Written(NamedTuple):
    id: int
    member_id: int
    kind: str
    text: str
    secret_text: str
    quotes: str | None


async def attended(db: Reader, server_id: int, member_id: int) -> list[int]:
    """The sessions that the member took part in, and those that quote their tables or may do so."""
    rows = await db.all(
        "SELECT id FROM sessions WHERE server_id = ? AND dm_id = ?"
        " UNION SELECT session_id FROM session_cast WHERE server_id = ? AND member_id = ?"
        " UNION SELECT session_id FROM session_log WHERE server_id = ? AND member_id = ?"
        " UNION SELECT l.session_id FROM session_log_authors a JOIN session_log l ON l.id = a.line_id"
        " WHERE a.server_id = ? AND a.member_id = ?"
        " UNION SELECT id FROM sessions WHERE server_id = ?"
        " AND EXISTS (SELECT 1 FROM random_tables WHERE server_id = sessions.server_id AND owner_id = ?)"
        f" AND EXISTS (SELECT 1 FROM session_log WHERE session_id = sessions.id AND {_UNATTRIBUTED})",
        *(server_id, member_id) * 5,
    )
    return sorted(row[0] for row in rows)


async def has_written(db: Reader, server_id: int, session_id: int, member_id: int) -> bool:
    query = "SELECT 1 FROM session_log WHERE member_id = ? AND server_id = ? AND session_id = ? LIMIT 1"
    return await db.one(query, member_id, server_id, session_id) is not None


async def first_writer(db: Reader, session_id: int) -> int | None:
    row = await db.one("SELECT member_id FROM session_log WHERE session_id = ? ORDER BY id LIMIT 1", session_id)
    return row["member_id"] if row else None


async def log(db: Reader, session_id: int, after: int) -> list[Written]:
    """The next lines behind that id, without the rolls on tables, which alone can be long."""
    query = f"SELECT {', '.join(Written._fields)} FROM session_log WHERE session_id = ? AND kind <> 'table' AND id > ?"
    return [Written(*row) for row in await db.all(f"{query} ORDER BY id LIMIT ?", session_id, after, _BATCH_LINES)]


async def unattributed_rolls(db: Reader, session_id: int, after: int) -> Sequence[Row]:
    """The next few behind that id: each one's id, its roller, and enough of its beginning to hold the table's name."""
    return await db.all(
        "SELECT id, member_id, SUBSTR(text || secret_text, 1, 60) FROM session_log"
        f" WHERE session_id = ? AND {_UNATTRIBUTED} AND id > ? ORDER BY id LIMIT ?",
        *(session_id, after, _BATCH_ROLLS),
    )


async def strike_the_rest(tx: Transaction, server_id: int, session_id: int, member_id: int) -> None:
    """Every line that is still the member's, and every roll on their tables."""
    query = "DELETE FROM session_log WHERE session_id = ? AND"
    await tx.run(f"{query} server_id = ? AND member_id = ?", session_id, server_id, member_id)
    quoting = "SELECT line_id FROM session_log_authors WHERE member_id = ? AND server_id = ?"
    await tx.run(f"{query} id IN ({quoting})", session_id, member_id, server_id)


async def rewrite(tx: Transaction, line: Written) -> None:
    await tx.run(
        "UPDATE session_log SET member_id = ?, text = ?, secret_text = ?, quotes = ? WHERE id = ?",
        *(line.member_id, line.text, line.secret_text, line.quotes, line.id),
    )


async def strike(tx: Transaction, line_id: int) -> None:
    await tx.run("DELETE FROM session_log WHERE id = ?", line_id)


async def recast(tx: Transaction, session_id: int, member_id: int, stand_in: int, name: str) -> None:
    query = "UPDATE session_cast SET member_id = ?, name = ? WHERE session_id = ? AND member_id = ?"
    await tx.run(query, stand_in, name, session_id, member_id)


async def calls_with(db: Reader, session_id: int, text: str) -> list[int]:
    query = f"SELECT id FROM session_calls WHERE session_id = ? AND document {CONTAINS}"
    return [row[0] for row in await db.all(query, session_id, containing(text))]


async def replace_in_envelopes(tx: Transaction, session_id: int, old: str, new: str) -> None:
    await tx.run("UPDATE session_envelopes SET text = REPLACE(text, ?, ?) WHERE session_id = ?", old, new, session_id)


async def delete_calls(tx: Transaction, session_id: int) -> None:
    await tx.run("DELETE FROM session_calls WHERE session_id = ?", session_id)


async def delete_undo(tx: Transaction, session_id: int) -> None:
    await tx.run("DELETE FROM combat_history WHERE session_id = ?", session_id)


async def has_ended(db: Reader, session_id: int) -> bool:
    """Works even if the session's options are damaged."""
    return await db.one("SELECT 1 FROM sessions WHERE id = ? AND ended_at IS NOT NULL", session_id) is not None
