"""A session's log. It may be far too large for memory, so nothing here reads all of it at once."""

from collections.abc import AsyncIterator, Collection
from typing import NamedTuple

from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.tabletop.sessions.models import Entry, Excerpts, Session

_BATCH_LINES = 200
_MAX_BATCHED_LENGTH = 4_000
"""A longer line gets a query of its own, so that a batch is small whatever its lines hold."""
_EXCERPT_LENGTH = 400


class Line(NamedTuple):
    """An entry as one reader sees it."""

    id: int
    at: int
    text: str


async def add(tx: Transaction, session: Session, entry: Entry, now: int, authors: Collection[int] = ()) -> None:
    """`authors` are the members whose tables it quotes."""
    line_id = new_id()
    await tx.run(
        "INSERT INTO session_log (id, session_id, server_id, at, member_id, kind, text, secret_text, quotes)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        line_id,
        session.id,
        session.server_id,
        now,
        *entry,
    )
    for author in authors:
        await tx.run("INSERT INTO session_log_authors VALUES (?, ?, ?)", line_id, author, session.server_id)


async def usage(db: Reader, session_id: int, member_id: int) -> int:
    query = "SELECT COALESCE(SUM(size), 0) FROM session_log_usage WHERE session_id = ? AND member_id = ?"
    return await db.count(query, session_id, member_id)


async def add_usage(tx: Transaction, session: Session, member_id: int, *, size: int = 0, left_out: int = 0) -> None:
    await tx.run(
        "INSERT INTO session_log_usage VALUES (?, ?, ?, ?, ?) ON CONFLICT (session_id, member_id) DO UPDATE"
        " SET size = session_log_usage.size + excluded.size, left_out = session_log_usage.left_out + excluded.left_out",
        *(session.id, member_id, session.server_id, size, left_out),
    )


async def left_out(db: Reader, session_id: int) -> int:
    return await db.count("SELECT COALESCE(SUM(left_out), 0) FROM session_log_usage WHERE session_id = ?", session_id)


async def lines(db: Reader, session_id: int, after: int, *, with_secrets: bool) -> AsyncIterator[Line]:
    """Oldest first, starting after the line with the id `after`."""
    text = "CASE WHEN secret_text = '' THEN text ELSE '[secret] ' || secret_text END" if with_secrets else "text"
    query = (
        f"SELECT id, at, CASE WHEN LENGTH({text}) <= ? THEN {text} END FROM session_log"
        " WHERE session_id = ? AND id > ? AND withheld = 0 ORDER BY id LIMIT ?"
    )
    while batch := await db.all(query, _MAX_BATCHED_LENGTH, session_id, after, _BATCH_LINES):
        for after, at, found in batch:
            if found is None and (row := await db.one(f"SELECT {text} FROM session_log WHERE id = ?", after)):
                yield Line(after, at, row[0])
            elif found:
                yield Line(after, at, found)


async def count_and_sum_of_times(db: Reader, session_id: int, kind: str) -> tuple[int, int]:
    query = "SELECT COUNT(*), COALESCE(SUM(at), 0) FROM session_log WHERE session_id = ? AND kind = ?"
    [(count, total)] = await db.all(query, session_id, kind)
    return count, total


async def excerpts(db: Reader, session_id: int, kind: str, limit: int) -> Excerpts:
    source = "FROM session_log WHERE session_id = ? AND kind = ? AND text <> ''"
    rows = await db.all(
        f"SELECT SUBSTR(text, 1, {_EXCERPT_LENGTH}) {source} ORDER BY id LIMIT ?", session_id, kind, limit
    )
    return Excerpts([row[0] for row in rows], await db.count(f"SELECT COUNT(*) {source}", session_id, kind))


async def latest(db: Reader, session_id: int, limit: int, *, besides: Collection[str] = ()) -> list[str]:
    """The beginnings of the last public lines that are not of those kinds, oldest first."""
    rows = await db.all(
        f"SELECT SUBSTR(text, 1, {_EXCERPT_LENGTH}) FROM session_log WHERE session_id = ? AND text <> ''"
        f"{' AND kind <> ?' * len(besides)} ORDER BY id DESC LIMIT ?",
        session_id,
        *besides,
        limit,
    )
    return [row[0] for row in reversed(rows)]


async def last_of_kind(db: Reader, session_id: int, kind: str) -> str:
    query = "SELECT text FROM session_log WHERE session_id = ? AND kind = ? ORDER BY id DESC LIMIT 1"
    row = await db.one(query, session_id, kind)
    return row["text"] if row else ""
