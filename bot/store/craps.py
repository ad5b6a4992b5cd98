"""Finding the craps table of a channel. All else about it is in its matches."""

from bot.store.matches import MatchRef
from bot.store.session import Reader


async def live_hand(db: Reader, server_id: int, channel_id: int) -> MatchRef | None:
    row = await db.one(
        "SELECT id FROM matches WHERE deadline > 0 AND server_id = ? AND channel_id = ? AND game = 'craps' LIMIT 1",
        *(server_id, channel_id),
    )
    return MatchRef(server_id, row["id"]) if row else None
