"""The checks that a DM has called for, with their answers so far."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from bot.db.protocols import Reader, Transaction
from bot.tabletop.checks.rules import Check, Outcome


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
    await tx.run(
        "INSERT INTO session_calls VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET document = excluded.document",
        *(call.id, call.session_id, server_id, _DOCUMENT.dump_json(call).decode()),
    )
