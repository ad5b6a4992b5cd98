"""Deletions that are under way, so that a restart can finish them."""

import secrets

from bot.db.protocols import Reader, Transaction


async def begin(tx: Transaction, member_id: int) -> str:
    """Returns its salt, which is the old one if it was begun before."""
    await tx.run("INSERT INTO deletions VALUES (?, ?) ON CONFLICT DO NOTHING", member_id, secrets.token_hex(16))
    [(salt,)] = await tx.all("SELECT salt FROM deletions WHERE member_id = ?", member_id)
    return str(salt)


async def unfinished(db: Reader) -> list[int]:
    return [row[0] for row in await db.all("SELECT member_id FROM deletions")]


async def finish(tx: Transaction, member_id: int) -> None:
    await tx.run("DELETE FROM deletions WHERE member_id = ?", member_id)
