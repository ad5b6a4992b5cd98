"""Members' characters, and how often each name has been rolled."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.store.ids import new_id
from bot.store.session import Reader, Transaction
from bot.tabletop.sheet import Sheet

_DOCUMENT = TypeAdapter(Sheet)


class Owner(NamedTuple):
    """One member in one server."""

    server_id: int
    user_id: int


@dataclass(frozen=True)
class Character:
    id: int
    name: str
    sheet: Sheet
    active: bool
    rolled_at: int
    rerolls: int
    # By the same owner under any other name, deleted characters included.
    other_rolls: int


async def owned_by(db: Reader, owner: Owner) -> list[Character]:
    """Newest first."""
    rows = await db.all(
        """
        SELECT id, name, sheet, active, rolled_at, rolls,
            (SELECT SUM(rolls) FROM character_rolls WHERE server_id = ? AND owner_id = ?) AS all_rolls
        FROM characters JOIN character_rolls USING (server_id, owner_id, name_key)
        WHERE server_id = ? AND owner_id = ?
        ORDER BY id DESC
        """,
        *owner,
        *owner,
    )
    return [
        Character(
            id=row["id"],
            name=row["name"],
            sheet=_DOCUMENT.validate_json(row["sheet"]),
            active=bool(row["active"]),
            rolled_at=row["rolled_at"],
            rerolls=row["rolls"] - 1,
            other_rolls=row["all_rolls"] - row["rolls"],
        )
        for row in rows
    ]


async def add(tx: Transaction, owner: Owner, name: str, name_key: str, sheet: Sheet, now: int) -> int:
    """Save a character and count its roll. Returns its id."""
    character_id = new_id()
    await tx.run(
        """
        INSERT INTO characters (id, server_id, owner_id, name, name_key, sheet, active, rolled_at)
        VALUES (?, ?, ?, ?, ?, ?, 0, ?)
        """,
        character_id,
        *owner,
        name,
        name_key,
        _DOCUMENT.dump_json(sheet).decode(),
        now,
    )
    await tx.run(
        """
        INSERT INTO character_rolls (server_id, owner_id, name_key, rolls) VALUES (?, ?, ?, 1)
        ON CONFLICT (server_id, owner_id, name_key) DO UPDATE SET rolls = character_rolls.rolls + 1
        """,
        *owner,
        name_key,
    )
    return character_id


async def save(tx: Transaction, character_id: int, sheet: Sheet) -> None:
    await tx.run("UPDATE characters SET sheet = ? WHERE id = ?", _DOCUMENT.dump_json(sheet).decode(), character_id)


async def activate(tx: Transaction, owner: Owner, character_id: int) -> None:
    # Two statements, since the index that allows one active character is checked row by row.
    await tx.run("UPDATE characters SET active = 0 WHERE server_id = ? AND owner_id = ? AND active = 1", *owner)
    await tx.run("UPDATE characters SET active = 1 WHERE id = ?", character_id)


async def delete(tx: Transaction, character_id: int) -> None:
    await tx.run("DELETE FROM characters WHERE id = ?", character_id)
