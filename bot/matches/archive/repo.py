"""Who played in which finished match, in any game."""

from collections.abc import Sequence

from bot.db.protocols import CONTAINS, Reader, Transaction, Value, containing
from bot.matches.archive.export import Listing
from bot.matches.presenter import MatchRef

RECENT_SEATS = 2000
"""No index finds a part of a name, so such a search looks at only this many."""


async def insert(tx: Transaction, match: MatchRef, seat: int, player_id: int, name: str, name_key: str) -> None:
    await tx.run(
        "INSERT INTO match_players (server_id, match_id, seat, player_id, name, name_key) VALUES (?, ?, ?, ?, ?, ?)",
        *(*match, seat, player_id, name, name_key),
    )


async def names_in(db: Reader, match_ids: Sequence[int]) -> dict[int, list[str]]:
    """By match, and then by seat."""
    names: dict[int, list[str]] = {match_id: [] for match_id in match_ids}
    if match_ids:
        placeholders = ", ".join("?" * len(match_ids))
        query = f"SELECT match_id, name FROM match_players WHERE match_id IN ({placeholders}) ORDER BY seat"
        for match_id, name in await db.all(query, *match_ids):
            names[match_id].append(name)
    return names


async def latest_of(db: Reader, server_id: int, player_id: int, game: str | None, limit: int) -> list[Listing]:
    """Newest first."""
    played = "SELECT match_id FROM match_players WHERE server_id = ? AND player_id = ?"
    return await _latest(db, game, limit, played, server_id, player_id)


async def latest_named(db: Reader, server_id: int, name_key: str, game: str | None, limit: int) -> list[Listing]:
    """Newest first. A whole name is searched for in all matches, and a part of one only in recent ones."""
    played = (
        "SELECT match_id FROM match_players WHERE server_id = ? AND name_key = ? UNION ALL SELECT match_id FROM"
        " (SELECT match_id, name_key FROM match_players WHERE server_id = ? ORDER BY match_id DESC LIMIT ?) recent"
        f" WHERE name_key {CONTAINS}"
    )
    return await _latest(db, game, limit, played, server_id, name_key, server_id, RECENT_SEATS, containing(name_key))


async def _latest(db: Reader, game: str | None, limit: int, played: str, *values: Value) -> list[Listing]:
    rows = await db.all(
        f"SELECT id, game, ended_at FROM matches WHERE id IN ({played}) AND game = COALESCE(?, game)"
        " ORDER BY ended_at DESC, id DESC LIMIT ?",
        *(*values, game, limit),
    )
    names = await names_in(db, [row["id"] for row in rows])
    return [Listing(row["id"], row["game"], row["ended_at"], names[row["id"]]) for row in rows]
