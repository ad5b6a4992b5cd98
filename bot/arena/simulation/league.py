"""Every class against every other, with the hard computer on both sides."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from statistics import median

from bot.arena.rules.levelling import stock_fighter
from bot.arena.rules.ruleset import Rank, Ruleset
from bot.arena.simulation.runner import play_all
from bot.arena.simulation.series import Contender, Series


@dataclass(frozen=True)
class League:
    rules: Ruleset
    rank: Rank
    pairings: dict[tuple[str, str], Series]
    """Each pair of class keys once, mirror matches included."""

    def between(self, one: str, other: str) -> Series:
        """A class is on both sides of its mirror match, so it wins as many of those as it loses."""
        if one == other:
            return self.pairings[one, one] + self.pairings[one, one].mirrored()
        return self.pairings[one, other] if (one, other) in self.pairings else self.pairings[other, one].mirrored()

    def against_field(self, key: str) -> Series:
        others = [other for other in self.rules.classes if other != key] or [key]
        return sum((self.between(key, other) for other in others), Series())

    @property
    def shares(self) -> list[list[float]]:
        return [[self.between(one, other).share for other in self.rules.classes] for one in self.rules.classes]

    @property
    def total(self) -> Series:
        return sum(self.pairings.values(), Series())

    @property
    def median_rounds(self) -> float:
        return median(self.total.rounds.elements())


def play_league(source: str, rules: Ruleset, rank: Rank, fights: int, seed: int) -> League:
    stock = {key: Contender(stock_fighter(rules, key, rank.points)) for key in rules.classes}
    pairs = {(one, other): (stock[one], stock[other]) for one, other in combinations_with_replacement(stock, 2)}
    return League(rules, rank, play_all(source, pairs, fights, seed))
