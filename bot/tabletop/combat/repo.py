"""A session's fight, and the states that undo goes back through."""

from typing import NamedTuple

from pydantic import TypeAdapter

from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.tabletop.combat.rules.state import Combat
from bot.tabletop.sessions.models import Session

UNDO_DEPTH = 30
_DOCUMENT = TypeAdapter(Combat)


class CombatRow(NamedTuple):
    id: int
    state: Combat


async def get(db: Reader, session: Session) -> CombatRow | None:
    row = await db.one("SELECT id, state FROM combats WHERE session_id = ?", session.id)
    return CombatRow(row["id"], _DOCUMENT.validate_json(row["state"])) if row else None


async def save(tx: Transaction, session: Session, combat: CombatRow) -> None:
    await tx.run(
        "INSERT INTO combats VALUES (?, ?, ?, ?, NULL) ON CONFLICT (session_id) DO UPDATE SET state = excluded.state",
        *(session.id, combat.id, session.server_id, _DOCUMENT.dump_json(combat.state).decode()),
    )


async def push_undo(tx: Transaction, session: Session, state: Combat) -> None:
    await tx.run(
        "INSERT INTO combat_history VALUES (?, ?, ?, ?)",
        *(new_id(), session.id, session.server_id, _DOCUMENT.dump_json(state).decode()),
    )
    await tx.run(
        "DELETE FROM combat_history WHERE session_id = ? AND id NOT IN"
        " (SELECT id FROM combat_history WHERE session_id = ? ORDER BY id DESC LIMIT ?)",
        *(session.id, session.id, UNDO_DEPTH),
    )


async def pop_undo(tx: Transaction, session: Session) -> Combat | None:
    """Removes and returns the latest state to undo to."""
    row = await tx.one("SELECT id, state FROM combat_history WHERE session_id = ? ORDER BY id DESC LIMIT 1", session.id)
    if row is None:
        return None
    await tx.run("DELETE FROM combat_history WHERE id = ?", row["id"])
    return _DOCUMENT.validate_json(row["state"])


async def delete(tx: Transaction, session: Session) -> None:
    await tx.run("DELETE FROM combats WHERE session_id = ?", session.id)


async def delete_history(tx: Transaction, session_id: int) -> None:
    await tx.run("DELETE FROM combat_history WHERE session_id = ?", session_id)
