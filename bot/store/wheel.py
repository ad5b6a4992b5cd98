"""Finding open wheels. A wheel is a match, and has no rows of its own."""

from bot.store.session import Reader


async def open_in(db: Reader, server_id: int, channel_id: int) -> list[int]:
    """Match ids, oldest first."""
    rows = await db.all(
        "SELECT id FROM matches WHERE deadline > 0 AND server_id = ? AND channel_id = ? AND game = 'wheel'",
        *(server_id, channel_id),
    )
    return sorted(row["id"] for row in rows)
