"""Personal bests in the drill's solo minute."""

from typing import NamedTuple

from bot.core.paging import Page
from bot.db.protocols import Reader, Transaction
from bot.db.tables import Table
from bot.matches.presenter import MatchRef

TABLES = (Table("drill_bests", "server_id", owner="member_id"),)


class Best(NamedTuple):
    match_id: int
    name: str
    score: int
    set_at: int


_BESTS = (
    "SELECT b.match_id, p.name, b.score, b.set_at FROM drill_bests b"
    " JOIN match_players p ON p.match_id = b.match_id WHERE b.server_id = ?"  # A solo drill has one player.
)


async def keep_if_best(tx: Transaction, match: MatchRef, member_id: int, score: int, now: int) -> None:
    query = (
        "INSERT INTO drill_bests (server_id, match_id, member_id, score, set_at) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (server_id, member_id) DO UPDATE"
        " SET match_id = excluded.match_id, score = excluded.score, set_at = excluded.set_at"
        " WHERE excluded.score > drill_bests.score"
    )
    await tx.run(query, *match, member_id, score, now)


async def best_of(db: Reader, server_id: int, member_id: int) -> Best | None:
    row = await db.one(f"{_BESTS} AND b.member_id = ?", server_id, member_id)
    return Best(*row) if row else None


async def bests(db: Reader, server_id: int, number: int) -> Page[Best]:
    """Highest first, and of equal ones the earliest."""
    order, count = "b.score DESC, b.set_at, b.match_id", "SELECT COUNT(*) FROM drill_bests WHERE server_id = ?"
    return await db.page(Best, _BESTS, server_id, order_by=order, number=number, count_sql=count)
