"""The SQL for season ratings, reigns, and the Discord roles given for rank."""

from bot.arena.standings.rules import Rating, Reign
from bot.core.paging import Page
from bot.db.protocols import Reader, Transaction, Value

_RATINGS = (
    "SELECT season, member_id, fighter_id, rating, fights, rivals, name"
    " FROM ratings r JOIN fighters f ON f.id = fighter_id WHERE r.server_id = ? AND season = ?"
)
_BEST_FIRST = "rating DESC, fights DESC, member_id"


async def rating(db: Reader, server_id: int, season: int, member_id: int) -> Rating | None:
    row = await db.one(f"{_RATINGS} AND member_id = ?", server_id, season, member_id)
    return Rating(*row) if row else None


async def ratings(db: Reader, server_id: int, season: int, number: int) -> Page[Rating]:
    count = "SELECT COUNT(*) FROM ratings WHERE server_id = ? AND season = ?"
    return await db.page(Rating, _RATINGS, server_id, season, order_by=_BEST_FIRST, number=number, count_sql=count)


async def season_winner(db: Reader, server_id: int, season: int, min_rivals: int) -> Rating | None:
    row = await db.one(f"{_RATINGS} AND rivals >= ? ORDER BY {_BEST_FIRST} LIMIT 1", server_id, season, min_rivals)
    return Rating(*row) if row else None


async def seasons_before(db: Reader, server_id: int, season: int, limit: int) -> list[int]:
    """Newest first."""
    query = "SELECT DISTINCT season FROM ratings WHERE server_id = ? AND season < ? ORDER BY season DESC LIMIT ?"
    return await db.column(query, server_id, season, limit)


async def save_rating(tx: Transaction, server_id: int, rating: Rating) -> None:
    await tx.upsert("ratings", ["server_id", "season", "member_id"], server_id=server_id, **_without_name(rating))


async def _reigns(db: Reader, server_id: int, order: str, limit: int) -> list[Reign]:
    query = (
        "SELECT r.id, fighter_id, began_at, ends_at, defences, last_rival_id, name"
        f" FROM reigns r JOIN fighters f ON f.id = fighter_id WHERE r.server_id = ? ORDER BY {order} LIMIT ?"
    )
    rows = await db.all(query, server_id, limit)
    return [Reign(*row) for row in rows]


async def last_reign(db: Reader, server_id: int) -> Reign | None:
    return next(iter(await _reigns(db, server_id, "r.id DESC", 1)), None)


async def best_reigns(db: Reader, server_id: int, limit: int) -> list[Reign]:
    return await _reigns(db, server_id, "defences DESC, ends_at - began_at DESC, r.id", limit)


async def save_reign(tx: Transaction, server_id: int, reign: Reign) -> None:
    await tx.upsert("reigns", ["id"], server_id=server_id, **_without_name(reign))


def _without_name(row: Rating | Reign) -> dict[str, Value]:
    """The name is read from the fighter's row."""
    return {column: value for column, value in row._asdict().items() if column != "name"}


async def rank_role(db: Reader, server_id: int, member_id: int) -> int | None:
    return await db.value("SELECT role_id FROM rank_roles WHERE server_id = ? AND member_id = ?", server_id, member_id)


async def save_rank_role(tx: Transaction, server_id: int, member_id: int, role_id: int | None) -> None:
    await tx.run("DELETE FROM rank_roles WHERE server_id = ? AND member_id = ?", server_id, member_id)
    if role_id:
        await tx.run("INSERT INTO rank_roles VALUES (?, ?, ?)", server_id, member_id, role_id)
