"""Every bet on the layout, and its name."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations_with_replacement

from bot.core.errors import Refusal

SIDES = 6
POINTS = (4, 5, 6, 8, 9, 10)


class BetType(StrEnum):
    PASS = "pass"
    PASS_ODDS = "pass_odds"
    DONT_PASS = "dont_pass"
    DONT_PASS_ODDS = "dont_pass_odds"
    COME = "come"
    COME_ODDS = "come_odds"
    DONT_COME = "dont_come"
    DONT_COME_ODDS = "dont_come_odds"
    PLACE = "place"
    BUY = "buy"
    PLACE_TO_LOSE = "place_to_lose"
    LAY = "lay"
    BIG = "big"
    HARD = "hard"
    FIELD = "field"
    ANY_CRAPS = "any_craps"
    HORN = "horn"
    TOTAL = "total"
    HOP = "hop"


ODDS_BY_LINE = {
    BetType.PASS: BetType.PASS_ODDS,
    BetType.DONT_PASS: BetType.DONT_PASS_ODDS,
    BetType.COME: BetType.COME_ODDS,
    BetType.DONT_COME: BetType.DONT_COME_ODDS,
}
_LINE_BY_ODDS = {odds: line for line, odds in ODDS_BY_LINE.items()}
_WRONG = {
    BetType.DONT_PASS,
    BetType.DONT_PASS_ODDS,
    BetType.DONT_COME,
    BetType.DONT_COME_ODDS,
    BetType.PLACE_TO_LOSE,
    BetType.LAY,
}
_TOTALS = {2: "Two", 3: "Three", 7: "Any seven", 11: "Eleven", 12: "Twelve"}


@dataclass(frozen=True, slots=True)
class Bet:
    sort: BetType
    number: int = 0
    """A line bet has none until a roll gives it a point. A hop's digits are its two faces, the lower first."""

    @property
    def key(self) -> str:
        return f"{self.sort}{self.number or ''}"

    @property
    def name(self) -> str:
        words = self.sort.replace("dont", "don't").replace("_", " ").capitalize()
        if self.sort is BetType.TOTAL:
            return _TOTALS[self.number]
        if self.sort is BetType.HOP:
            return "Hop {}–{}".format(*divmod(self.number, 10))
        if not self.number or self.line.sort in (BetType.PASS, BetType.DONT_PASS):
            return words
        return f"{self.line.name} odds" if self.is_odds else f"{words} {self.number}"

    @property
    def is_line(self) -> bool:
        return self.sort in ODDS_BY_LINE

    @property
    def is_odds(self) -> bool:
        return self.sort in _LINE_BY_ODDS

    @property
    def is_wrong(self) -> bool:
        """Whether it is a wrong-way bet, which wins on a 7 before its number."""
        return self.sort in _WRONG

    @property
    def is_contract(self) -> bool:
        """A Pass or Come bet that has its point, and so cannot be taken down."""
        return self.is_line and not self.is_wrong and bool(self.number)

    @property
    def line(self) -> "Bet":
        """The bet that these odds stand behind. Any other bet is its own."""
        return Bet(_LINE_BY_ODDS.get(self.sort, self.sort), self.number)

    @property
    def odds(self) -> "Bet":
        return Bet(ODDS_BY_LINE[self.sort], self.number)


_NUMBERS = {
    **dict.fromkeys(ODDS_BY_LINE, (0, *POINTS)),
    **dict.fromkeys([*_LINE_BY_ODDS, BetType.PLACE, BetType.BUY, BetType.PLACE_TO_LOSE, BetType.LAY], POINTS),
    BetType.BIG: (6, 8),
    BetType.HARD: (4, 6, 8, 10),
    BetType.TOTAL: tuple(_TOTALS),
    BetType.HOP: tuple(10 * low + high for low, high in combinations_with_replacement(range(1, SIDES + 1), 2)),
}
LAYOUT = tuple(Bet(sort, number) for sort in BetType for number in _NUMBERS.get(sort, (0,)))
_BY_KEY = {bet.key: bet for bet in LAYOUT}


def bet_by_key(key: str) -> Bet:
    if key not in _BY_KEY:
        raise Refusal("This table has no such bet. More bets lists them all.")
    return _BY_KEY[key]
