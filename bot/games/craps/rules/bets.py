"""Every bet on the layout, and its name."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations_with_replacement

from bot.core.errors import Refusal

SIDES = 6
POINTS = (4, 5, 6, 8, 9, 10)


class Sort(StrEnum):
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


ODDS_BEHIND = {
    Sort.PASS: Sort.PASS_ODDS,
    Sort.DONT_PASS: Sort.DONT_PASS_ODDS,
    Sort.COME: Sort.COME_ODDS,
    Sort.DONT_COME: Sort.DONT_COME_ODDS,
}
_LINE_BEFORE = {odds: line for line, odds in ODDS_BEHIND.items()}
_WRONG = {Sort.DONT_PASS, Sort.DONT_PASS_ODDS, Sort.DONT_COME, Sort.DONT_COME_ODDS, Sort.PLACE_TO_LOSE, Sort.LAY}
_TOTALS = {2: "Two", 3: "Three", 7: "Any seven", 11: "Eleven", 12: "Twelve"}


@dataclass(frozen=True, slots=True)
class Bet:
    sort: Sort
    number: int = 0
    """A line bet has none until a roll gives it a point. A hop's digits are its two faces, the lower first."""

    @property
    def key(self) -> str:
        return f"{self.sort}{self.number or ''}"

    @property
    def name(self) -> str:
        words = self.sort.replace("dont", "don't").replace("_", " ").capitalize()
        if self.sort is Sort.TOTAL:
            return _TOTALS[self.number]
        if self.sort is Sort.HOP:
            return "Hop {}–{}".format(*divmod(self.number, 10))
        if not self.number or self.line.sort in (Sort.PASS, Sort.DONT_PASS):
            return words
        return f"{self.line.name} odds" if self.is_odds else f"{words} {self.number}"

    @property
    def is_line(self) -> bool:
        return self.sort in ODDS_BEHIND

    @property
    def is_odds(self) -> bool:
        return self.sort in _LINE_BEFORE

    @property
    def is_wrong(self) -> bool:
        """Whether it wants a 7 before its number."""
        return self.sort in _WRONG

    @property
    def is_contract(self) -> bool:
        """It has had its good roll, the first, and so must stay for the bad ones."""
        return self.is_line and not self.is_wrong and bool(self.number)

    @property
    def line(self) -> "Bet":
        """The bet that these odds stand behind. Any other bet is its own."""
        return Bet(_LINE_BEFORE.get(self.sort, self.sort), self.number)

    @property
    def odds(self) -> "Bet":
        return Bet(ODDS_BEHIND[self.sort], self.number)


_NUMBERS = {
    **dict.fromkeys(ODDS_BEHIND, (0, *POINTS)),
    **dict.fromkeys([*_LINE_BEFORE, Sort.PLACE, Sort.BUY, Sort.PLACE_TO_LOSE, Sort.LAY], POINTS),
    Sort.BIG: (6, 8),
    Sort.HARD: (4, 6, 8, 10),
    Sort.TOTAL: tuple(_TOTALS),
    Sort.HOP: tuple(10 * low + high for low, high in combinations_with_replacement(range(1, SIDES + 1), 2)),
}
LAYOUT = tuple(Bet(sort, number) for sort in Sort for number in _NUMBERS.get(sort, (0,)))
_BY_KEY = {bet.key: bet for bet in LAYOUT}


def bet_called(key: str) -> Bet:
    if key not in _BY_KEY:
        raise Refusal("This table has no such bet. More bets lists them all.")
    return _BY_KEY[key]
