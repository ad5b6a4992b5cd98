"""Pig's Elo ratings, which run by the Arena's seasons."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from bot.core.paging import Page, fetch_page
from bot.db.protocols import Transaction
from bot.db.store import Service
from bot.games.pig import repo
from bot.games.pig.repo import Record
from bot.games.pig.rules.state import Table
from bot.matches.presenter import MatchRef
from bot.matches.ratings import STARTING_RATING, rating_change, season_at, season_start


@dataclass(frozen=True)
class Season:
    ends_at: int
    table: Page[Record]


class Leaderboard(Service):
    async def page(self, server_id: int, number: int) -> Season:
        db, season = self._store.reader, season_at(self._clock())
        total = await repo.rated_count(db, server_id, season)
        table = await fetch_page(total, number, partial(repo.records, db, server_id, season))
        return Season(season_start(season + 1), table)


def rating_of(record: Record) -> int:
    return STARTING_RATING + record.gained


async def rate(tx: Transaction, match: MatchRef, table: Table, now: int) -> None:
    """Save the new ratings. Leaving counts as a loss, or anyone who was behind would leave."""
    assert table.winner is not None
    server_id, season = match.server_id, season_at(now)
    ratings = {
        seat.player: STARTING_RATING + await repo.gained(tx, server_id, season, seat.player) for seat in table.seats
    }
    meetings = await repo.meetings(tx, server_id, season, table.winner)
    for member, change in rating_changes(table.winner, ratings, meetings).items():
        result = repo.Result(member, member == table.winner, ratings[member] + change, change)
        await repo.save_result(tx, match, season, result)


def rating_changes(winner: int, ratings: Mapping[int, int], meetings: Mapping[int, int]) -> dict[int, int]:
    """By player. `meetings` counts the earlier games that each loser won or lost against the winner.

    The winner beats each of the others, and those wins share the weight of one game, so beating many players
    is worth no more than beating one. The losers are not ranked among themselves, since Pig is played to come first.
    """
    losers = [player for player in ratings if player != winner]
    paid = {
        loser: round(rating_change(ratings[winner], ratings[loser], 1, meetings[loser]) / len(losers))
        for loser in losers
    }
    return {winner: sum(paid.values())} | {loser: -points for loser, points in paid.items()}
