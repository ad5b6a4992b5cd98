"""Who played in which finished match, in any game."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.store.matches import MatchRef
from bot.store.session import Reader, Transaction, Value


class Listing(NamedTuple):
    match_id: int
    game: str
    ended_at: int
    names: list[str]
    """By seat."""


async def insert(tx: Transaction, match: MatchRef, seat: int, player_id: int, name: str, name_key: str) -> None:
    await tx.run(
        "INSERT INTO match_players (server_id, match_id, seat, player_id, name, name_key) VALUES (?, ?, ?, ?, ?, ?)",
        *(*match, seat, player_id, name, name_key),
    )


async def names_in(db: Reader, match_ids: Sequence[int]) -> dict[int, list[str]]:
    """By match, and then by seat."""
    names: dict[int, list[str]] = {match_id: [] for match_id in match_ids}
    if match_ids:
        marks = ", ".join("?" * len(match_ids))
        query = f"SELECT match_id, name FROM match_players WHERE match_id IN ({marks}) ORDER BY seat"
        for match_id, name in await db.all(query, *match_ids):
            names[match_id].append(name)
    return names


async def latest(
    db: Reader, server_id: int, limit: int, *, game: str | None, player_id: int | None = None, name_part: str = ""
) -> list[Listing]:
    """Newest first. `name_part` is a part of a name's key."""
    pattern = "%" + name_part.replace("!", "!!").replace("%", "!%").replace("_", "!_") + "%"
    wanted: dict[str, Value] = {
        "p.server_id = ?": server_id,
        "p.player_id = ?": player_id,
        "p.name_key LIKE ? ESCAPE '!'": pattern,
        "m.game = ?": game,
    }
    conditions = {condition: value for condition, value in wanted.items() if value is not None}
    rows = await db.all(
        "SELECT DISTINCT m.id, m.game, m.ended_at FROM match_players p JOIN matches m ON m.id = p.match_id"
        f" WHERE {' AND '.join(conditions)} ORDER BY m.ended_at DESC, m.id DESC LIMIT ?",
        *(*conditions.values(), limit),
    )
    names = await names_in(db, [row["id"] for row in rows])
    return [Listing(row["id"], row["game"], row["ended_at"], names[row["id"]]) for row in rows]
