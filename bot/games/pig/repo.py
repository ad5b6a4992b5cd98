"""The results of rated games of Pig, and the rematches on offer."""

from collections import Counter
from typing import NamedTuple

from bot.core.paging import Page
from bot.db.protocols import Reader, Transaction
from bot.db.tables import Table
from bot.matches.presenter import MatchRef
from bot.matches.ratings import STARTING_RATING

TABLES = (
    Table("pig_results", "match_id", mentions=["member_id"]),
    Table("pig_rematches", "match_id"),
    Table("pig_records", "server_id", mentions=["member_id"]),
)


class Result(NamedTuple):
    member_id: int
    won: bool
    rating: int
    change: int


class Record(NamedTuple):
    """A member's season."""

    member_id: int
    name: str
    gained: int
    wins: int
    games: int

    @property
    def rating(self) -> int:
        return STARTING_RATING + self.gained


async def save_result(tx: Transaction, match: MatchRef, season: int, result: Result) -> None:
    row = result._asdict() | {"won": int(result.won)}
    await tx.insert("pig_results", server_id=match.server_id, match_id=match.id, season=season, **row)
    query = (
        "INSERT INTO pig_records (server_id, match_id, season, member_id, gained, wins, games)"
        " VALUES (?, ?, ?, ?, ?, ?, 1) ON CONFLICT (server_id, season, member_id) DO UPDATE"
        " SET match_id = excluded.match_id, gained = pig_records.gained + excluded.gained,"
        " wins = pig_records.wins + excluded.wins, games = pig_records.games + 1"
    )
    await tx.run(query, *match, season, result.member_id, result.change, int(result.won))


async def results(db: Reader, match_id: int) -> list[Result]:
    rows = await db.all("SELECT member_id, won, rating, change FROM pig_results WHERE match_id = ?", match_id)
    return [Result(member_id, bool(won), rating, change) for member_id, won, rating, change in rows]


async def gained(db: Reader, server_id: int, season: int, member_id: int) -> int:
    query = "SELECT COALESCE(SUM(gained), 0) FROM pig_records WHERE server_id = ? AND season = ? AND member_id = ?"
    return await db.count(query, server_id, season, member_id)


async def meetings(db: Reader, server_id: int, season: int, member_id: int) -> Counter[int]:
    """By opponent, the games that one of the two won."""
    query = (
        "SELECT b.member_id FROM pig_results a JOIN pig_results b ON b.match_id = a.match_id AND b.won <> a.won"
        " WHERE a.server_id = ? AND a.season = ? AND a.member_id = ?"
    )
    return Counter(await db.column(query, server_id, season, member_id))


async def records(db: Reader, server_id: int, season: int, number: int) -> Page[Record]:
    """Best first, each under the name of the member's latest game."""
    query = (
        "SELECT member_id, (SELECT name FROM match_players p WHERE p.match_id = r.match_id AND player_id = member_id),"
        " gained, wins, games FROM pig_records r WHERE server_id = ? AND season = ?"
    )
    return await db.page(Record, query, server_id, season, order_by="gained DESC, games DESC, member_id", number=number)


async def live_rematch(db: Reader, match: MatchRef) -> MatchRef | None:
    row = await db.one(
        "SELECT m.server_id, m.id FROM pig_rematches JOIN matches m ON m.id = rematch_id"
        " WHERE match_id = ? AND deadline IS NOT NULL",
        match.id,
    )
    return MatchRef(*row) if row else None


async def save_rematch(tx: Transaction, match: MatchRef, rematch_id: int) -> None:
    await tx.upsert("pig_rematches", ["match_id"], server_id=match.server_id, match_id=match.id, rematch_id=rematch_id)


async def replace_player(tx: Transaction, match_id: int, member_id: int, stand_in: int) -> None:
    query = "UPDATE pig_results SET member_id = ? WHERE match_id = ? AND member_id = ?"
    await tx.run(query, stand_in, match_id, member_id)
