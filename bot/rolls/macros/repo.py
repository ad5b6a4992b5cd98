"""Saved rolls."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.tables import Table

MACROS = Table(
    "macros",
    of_server="scope = 'server' AND holder_id = ?",
    personal="scope = 'personal' AND holder_id = ?",
    label="macros",
)


class Scope(StrEnum):
    PERSONAL = "personal"
    SERVER = "server"


class Shelf(NamedTuple):
    """The macros of one user, or of one server."""

    scope: Scope
    holder_id: int


@dataclass(frozen=True)
class Macro:
    id: int
    scope: Scope
    name: str
    name_key: str
    expression: str


async def on(db: Reader, shelf: Shelf) -> list[Macro]:
    """In the order of their names."""
    rows = await db.all(
        "SELECT id, name, name_key, expression FROM macros WHERE scope = ? AND holder_id = ? ORDER BY name_key", *shelf
    )
    return [Macro(row["id"], shelf.scope, row["name"], row["name_key"], row["expression"]) for row in rows]


async def add(tx: Transaction, shelf: Shelf, name: str, name_key: str, expression: str) -> Macro:
    macro = Macro(new_id(), shelf.scope, name, name_key, expression)
    await tx.run(
        "INSERT INTO macros (id, scope, holder_id, name, name_key, expression) VALUES (?, ?, ?, ?, ?, ?)",
        macro.id,
        *shelf,
        name,
        name_key,
        expression,
    )
    return macro


async def delete(tx: Transaction, macro_id: int) -> None:
    await tx.run("DELETE FROM macros WHERE id = ?", macro_id)
