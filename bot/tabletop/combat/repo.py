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
    state = _DOCUMENT.dump_json(combat.state).decode()
    await tx.upsert("combats", ["session_id"], id=combat.id, **session.foreign_keys, state=state)


async def push_undo(tx: Transaction, session: Session, state: Combat) -> None:
    await tx.insert("combat_history", id=new_id(), **session.foreign_keys, state=_DOCUMENT.dump_json(state).decode())
    newest = f"SELECT id FROM combat_history WHERE session_id = ? ORDER BY id DESC LIMIT {UNDO_DEPTH}"
    await tx.run(f"DELETE FROM combat_history WHERE session_id = ? AND id NOT IN ({newest})", session.id, session.id)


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
