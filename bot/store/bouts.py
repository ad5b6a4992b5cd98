"""Who fought in which match, and how it went for them."""

from typing import NamedTuple

from bot.store import players
from bot.store.fighters import Fighter
from bot.store.session import Reader, Transaction

_DECIDED = "b.server_id = ? AND b.owner_id = ? AND b.fighter_id = ? AND b.result IS NOT NULL"


class Bout(NamedTuple):
    match_id: int
    ended_at: int
    ranked: bool
    result: str
    points: int
    rivals: list[str]


async def insert(
    tx: Transaction, server_id: int, match_id: int, fighter_id: int, owner_id: int, *, ranked: bool, at: int
) -> None:
    await tx.run(
        "INSERT INTO bouts (match_id, fighter_id, server_id, owner_id, accepted_at, ranked, points)"
        " VALUES (?, ?, ?, ?, ?, ?, 0)",
        *(match_id, fighter_id, server_id, owner_id, at, int(ranked)),
    )


async def decide(tx: Transaction, match_id: int, fighter_id: int, result: str, points: int) -> None:
    await tx.run(
        "UPDATE bouts SET result = ?, points = ? WHERE match_id = ? AND fighter_id = ?",
        *(result, points, match_id, fighter_id),
    )


async def cancel(tx: Transaction, match_id: int) -> None:
    await tx.run("DELETE FROM bouts WHERE match_id = ?", match_id)


async def ranked_between(db: Reader, server_id: int, owner_id: int, other_id: int, since: int) -> int:
    """Fights under way count too, or two members could start several at once."""
    return await db.count(
        "SELECT COUNT(*) FROM bouts a JOIN bouts b ON b.match_id = a.match_id"
        " WHERE a.server_id = ? AND a.owner_id = ? AND b.owner_id = ? AND a.accepted_at > ? AND a.ranked = 1",
        *(server_id, owner_id, other_id, since),
    )


async def last_ranked(db: Reader, server_id: int, owner_id: int) -> tuple[int, int] | None:
    """The match and fighter of a member's last finished ranked fight."""
    row = await db.one(
        "SELECT match_id, fighter_id FROM bouts WHERE server_id = ? AND owner_id = ? AND ranked = 1"
        " AND result IS NOT NULL ORDER BY accepted_at DESC, match_id DESC LIMIT 1",
        *(server_id, owner_id),
    )
    return (row["match_id"], row["fighter_id"]) if row else None


async def count_decided(db: Reader, fighter: Fighter) -> int:
    return await db.count(
        f"SELECT COUNT(*) FROM bouts b WHERE {_DECIDED}", fighter.server_id, fighter.owner_id, fighter.id
    )


async def decided(db: Reader, fighter: Fighter, limit: int, offset: int) -> list[Bout]:
    """Newest first."""
    rows = await db.all(
        "SELECT b.match_id, m.ended_at, b.ranked, b.result, b.points, p.seat FROM bouts b"
        " JOIN matches m ON m.id = b.match_id"
        " JOIN match_players p ON p.match_id = b.match_id AND p.player_id = b.owner_id"
        f" WHERE {_DECIDED} ORDER BY b.accepted_at DESC, b.match_id DESC LIMIT ? OFFSET ?",
        *(fighter.server_id, fighter.owner_id, fighter.id, limit, offset),
    )
    names = await players.names_in(db, [row["match_id"] for row in rows])
    return [
        Bout(match_id, ended_at, bool(ranked), result, points, names[match_id][:seat] + names[match_id][seat + 1 :])
        for match_id, ended_at, ranked, result, points, seat in rows
    ]


async def fighters_with_wrong_records(db: Reader) -> list[int]:
    rows = await db.all(
        "SELECT f.id FROM fighters f LEFT JOIN bouts b ON b.fighter_id = f.id AND b.ranked = 1 GROUP BY f.id"
        " HAVING f.rank_points <> COALESCE(SUM(b.points), 0)"
        " OR f.wins <> COUNT(*) FILTER (WHERE b.result = 'win')"
        " OR f.losses <> COUNT(*) FILTER (WHERE b.result = 'loss')"
        " OR f.draws <> COUNT(*) FILTER (WHERE b.result = 'draw')"
    )
    return [row["id"] for row in rows]
