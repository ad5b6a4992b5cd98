"""Fighters' portraits and lines."""

from base64 import b64decode, b64encode

from bot.arena.fighters.rules import Style
from bot.db.protocols import Reader, Transaction


async def get(db: Reader, fighter_id: int) -> Style:
    row = await db.one("SELECT entrance, victory, portrait FROM styles WHERE fighter_id = ?", fighter_id)
    return Style(row["entrance"], row["victory"], b64decode(row["portrait"])) if row else Style()


async def save(tx: Transaction, server_id: int, fighter_id: int, style: Style) -> None:
    await tx.run("DELETE FROM styles WHERE fighter_id = ?", fighter_id)
    if style != Style():
        await tx.run(
            "INSERT INTO styles (fighter_id, server_id, entrance, victory, portrait) VALUES (?, ?, ?, ?, ?)",
            *(fighter_id, server_id, style.entrance, style.victory, b64encode(style.portrait).decode()),
        )
