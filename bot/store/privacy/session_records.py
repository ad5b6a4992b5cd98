"""What a deletion reads and rewrites of a DM's sessions."""

from typing import NamedTuple

from bot.store.session import Reader, Transaction


class Written(NamedTuple):
    id: int
    member_id: int
    kind: str
    text: str
    secret_text: str


async def attended(db: Reader, server_id: int, member_id: int) -> list[int]:
    rows = await db.all(
        "SELECT id FROM sessions WHERE server_id = ? AND dm_id = ?"
        " UNION SELECT session_id FROM session_cast WHERE server_id = ? AND member_id = ?"
        " UNION SELECT session_id FROM session_log WHERE server_id = ? AND member_id = ?",
        *(server_id, member_id) * 3,
    )
    return sorted(row[0] for row in rows)


async def log(db: Reader, session_id: int) -> list[Written]:
    query = f"SELECT {', '.join(Written._fields)} FROM session_log WHERE session_id = ? ORDER BY id"
    return [Written(*row) for row in await db.all(query, session_id)]


async def rewrite(tx: Transaction, line: Written) -> None:
    await tx.run(
        "UPDATE session_log SET member_id = ?, text = ?, secret_text = ? WHERE id = ?",
        *(line.member_id, line.text, line.secret_text, line.id),
    )


async def strike(tx: Transaction, line_id: int) -> None:
    await tx.run("DELETE FROM session_log WHERE id = ?", line_id)


async def recast(tx: Transaction, session_id: int, member_id: int, stand_in: int, name: str) -> None:
    query = "UPDATE session_cast SET member_id = ?, name = ? WHERE session_id = ? AND member_id = ?"
    await tx.run(query, stand_in, name, session_id, member_id)


async def calls_naming(db: Reader, session_id: int, member_id: int) -> list[int]:
    query = "SELECT id FROM session_calls WHERE session_id = ? AND document LIKE ?"
    return [row[0] for row in await db.all(query, session_id, f"%{member_id}%")]


async def delete_calls(tx: Transaction, session_id: int) -> None:
    await tx.run("DELETE FROM session_calls WHERE session_id = ?", session_id)


async def delete_undo(tx: Transaction, session_id: int) -> None:
    await tx.run("DELETE FROM combat_history WHERE session_id = ?", session_id)
