"""A night's results so far, or its final report."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from bot.arena.nights import repo
from bot.arena.nights.repo import Appearance
from bot.arena.nights.rules import Night
from bot.arena.rules.payout import Result
from bot.arena.rules.ruleset import Ruleset
from bot.db.protocols import Reader


class FightResult(NamedTuple):
    winner: Appearance
    loser: Appearance

    @property
    def drawn(self) -> bool:
        return self.winner.result == Result.DRAW

    @property
    def deficit(self) -> int:
        """The rank points by which the winner was behind."""
        return 0 if self.drawn else self.loser.rank_points - self.winner.rank_points


class FighterTally(NamedTuple):
    fighter_id: int
    name: str
    wins: int
    losses: int
    draws: int
    points: int


@dataclass(frozen=True)
class Report:
    night_id: int
    opens_at: int
    is_final: bool
    fights: list[FightResult]
    table: list[FighterTally]
    """By wins, then bonus points, then fewest losses."""
    promotions: list[tuple[str, str]]
    """A fighter's name and new rank."""
    upset: FightResult | None
    gold: dict[str, int]
    """By the ledger's reason."""
    no_shows: int
    dropped: int


async def report_of(db: Reader, rules: Ruleset, night: Night) -> Report:
    appearances = await repo.appearances(db, night.id)
    fights = [
        FightResult(*sorted(pair, key=lambda one: one.result == Result.LOSS))
        for _, pair in groupby(appearances, lambda one: one.match_id)
    ]
    by_fighter: dict[int, list[Appearance]] = {}
    for one in appearances:
        by_fighter.setdefault(one.fighter_id, []).append(one)
    promoted = {
        one.fighter_id: (one.name, rules.rank_name(one.rank_points + one.points))
        for one in appearances
        if rules.rank(one.rank_points + one.points) > rules.rank(one.rank_points)
    }
    return Report(
        night_id=night.id,
        opens_at=night.opens_at,
        is_final=night.reported,
        fights=fights,
        table=sorted(map(_tally, by_fighter.values()), key=lambda one: (-one.wins, -one.points, one.losses)),
        promotions=list(promoted.values()),
        upset=max((fight for fight in fights if fight.deficit > 0), key=lambda fight: fight.deficit, default=None),
        gold=await repo.gold_moved(db, night.id),
        no_shows=night.fights.no_shows,
        dropped=night.fights.dropped,
    )


def _tally(own: list[Appearance]) -> FighterTally:
    results = Counter(one.result for one in own)
    wins, losses, draws = results[Result.WIN], results[Result.LOSS], results[Result.DRAW]
    return FighterTally(own[0].fighter_id, own[0].name, wins, losses, draws, sum(one.points for one in own))
