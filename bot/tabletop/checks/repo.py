"""The checks that a DM has called for, with their answers so far, and players' secret rolls."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from bot.db.ids import new_id
from bot.db.protocols import CONTAINS, Reader, Transaction, containing
from bot.tabletop.checks.rules import Check, Outcome
from bot.tabletop.sessions.models import Session


@dataclass(frozen=True)
class Answer:
    name: str
    outcome: Outcome


@dataclass(frozen=True)
class Call:
    """Stored as JSON, so a new field needs a default."""

    id: int
    session_id: int
    check: Check
    members: tuple[int, ...]
    """Empty for the whole party, latecomers included."""
    hides_difficulty: bool
    hides_results: bool
    answers: dict[int, Answer] = field(default_factory=dict)
    """By member."""


_DOCUMENT = TypeAdapter(Call)


async def get(db: Reader, server_id: int, call_id: int) -> Call | None:
    row = await db.one("SELECT document FROM session_calls WHERE server_id = ? AND id = ?", server_id, call_id)
    return _DOCUMENT.validate_json(row["document"]) if row else None


async def save(tx: Transaction, server_id: int, call: Call) -> None:
    text = _DOCUMENT.dump_json(call).decode()
    await tx.upsert("session_calls", ["id"], id=call.id, session_id=call.session_id, server_id=server_id, document=text)


async def calls_containing(db: Reader, session_id: int, text: str) -> list[Call]:
    query = f"SELECT document FROM session_calls WHERE session_id = ? AND document {CONTAINS}"
    return [_DOCUMENT.validate_json(one) for one in await db.column(query, session_id, containing(text))]


async def delete_calls(tx: Transaction, session_id: int) -> None:
    await tx.run("DELETE FROM session_calls WHERE session_id = ?", session_id)


async def add_secret_roll(tx: Transaction, session: Session, member_id: int, text: str) -> int:
    """Returns its id."""
    roll_id = new_id()
    await tx.insert("session_envelopes", id=roll_id, **session.foreign_keys, member_id=member_id, text=text)
    return roll_id


async def secret_roll(db: Reader, session_id: int, roll_id: int) -> str | None:
    return await db.value("SELECT text FROM session_envelopes WHERE session_id = ? AND id = ?", session_id, roll_id)


async def replace_in_secret_rolls(tx: Transaction, session_id: int, old: str, new: str) -> None:
    await tx.run("UPDATE session_envelopes SET text = REPLACE(text, ?, ?) WHERE session_id = ?", old, new, session_id)
