"""Every bet on the layout, what a roll pays it, and its house edge, which is worked out exactly from those payouts."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, count, product
from math import floor

from bot.core.errors import Refusal

SIDES = 6
POINTS = (4, 5, 6, 8, 9, 10)

Faces = tuple[int, int]

CRAPS = (2, 3, 12)
COMMISSION = Fraction(5, 100)
LOSS, PUSH, EVEN = Fraction(-1), Fraction(0), Fraction(1)

_ROLLS: list[Faces] = list(product(range(1, SIDES + 1), range(1, SIDES + 1)))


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
        """For odds, their line bet. For any other bet, the bet itself."""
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


def _mirrored(on_4: Fraction, on_5: Fraction, on_6: Fraction) -> dict[int, Fraction]:
    """By point. 10, 9 and 8 are as likely as 4, 5 and 6, so they pay the same."""
    return dict(zip(POINTS, (on_4, on_5, on_6, on_6, on_5, on_4), strict=True))


_TRUE_ODDS = _mirrored(Fraction(2), Fraction(3, 2), Fraction(6, 5))
_PLACE = _mirrored(Fraction(9, 5), Fraction(7, 5), Fraction(7, 6))
_PLACE_TO_LOSE = _mirrored(Fraction(5, 11), Fraction(5, 8), Fraction(4, 5))
_HARD = {4: 7, 6: 9, 8: 9, 10: 7}
_TOTAL = {2: 30, 3: 15, 7: 4, 11: 15, 12: 30}
_FIELD = {2: 2, 3: 1, 4: 1, 9: 1, 10: 1, 11: 1, 12: 2}
_HORN = (2, 3, 11, 12)
_ANY_CRAPS, _HARD_HOP, _EASY_HOP = 7, 30, 15


class OddsLimit(StrEnum):
    SINGLE = "1x"
    DOUBLE = "2x"
    TRIPLE = "3x"
    THREE_FOUR_FIVE = "3-4-5x"

    def multiple(self, point: int) -> int:
        if self is OddsLimit.THREE_FOUR_FIVE:
            return {4: 3, 5: 4, 6: 5, 8: 5, 9: 4, 10: 3}[point]
        return int(self.removesuffix("x"))

    def allows(self, line: Bet) -> Fraction:
        """The most odds for each chip of a line bet. Odds that are laid are capped by what they win."""
        return self.multiple(line.number) / (price(line.odds) if line.is_wrong else EVEN)


def outcome(bet: Bet, faces: Faces) -> Fraction | None:
    """What each chip staked gains, or `None` if this roll does not decide the bet."""
    total, is_double = sum(faces), faces[0] == faces[1]
    match bet.sort:
        case BetType.FIELD:
            return Fraction(_FIELD.get(total, LOSS))
        case BetType.ANY_CRAPS:
            return Fraction(_ANY_CRAPS) if total in CRAPS else LOSS
        case BetType.TOTAL:
            return Fraction(_TOTAL[total]) if total == bet.number else LOSS
        case BetType.HORN:
            return sum(Fraction(_TOTAL[part]) if total == part else LOSS for part in _HORN) / Fraction(len(_HORN))
        case BetType.HOP:
            hit = divmod(bet.number, 10) == (min(faces), max(faces))
            return Fraction(_HARD_HOP if is_double else _EASY_HOP) if hit else LOSS
        case BetType.HARD if total == bet.number and not is_double:
            return LOSS
    if not bet.number:
        return _first_roll(bet, total)
    if total not in (7, bet.number):
        return None
    return price(bet) if (total == 7) == bet.is_wrong else LOSS


def _first_roll(line: Bet, total: int) -> Fraction | None:
    if total in POINTS:
        return None
    if total == 12 and line.is_wrong:
        return PUSH
    return EVEN if (total in CRAPS) == line.is_wrong else LOSS


def price(bet: Bet) -> Fraction:
    """What each chip wins, for a bet on whether its number or a 7 comes first."""
    match bet.sort:
        case BetType.PLACE:
            return _PLACE[bet.number]
        case BetType.PLACE_TO_LOSE:
            return _PLACE_TO_LOSE[bet.number]
        case BetType.HARD:
            return Fraction(_HARD[bet.number])
    if bet.is_line or bet.sort is BetType.BIG:
        return EVEN
    return 1 / _TRUE_ODDS[bet.number] if bet.is_wrong else _TRUE_ODDS[bet.number]


def moved(bet: Bet, faces: Faces) -> Bet:
    """Where a bet stands after a roll that did not decide it."""
    return bet if bet.number else Bet(bet.sort, sum(faces))


def commission_rate(bet: Bet) -> Fraction:
    """For each chip staked. A buy pays on its stake, and a lay on what it would win."""
    if bet.sort is BetType.LAY:
        return COMMISSION * price(bet)
    return COMMISSION if bet.sort is BetType.BUY else Fraction(0)


def cost(bet: Bet, stake: int) -> int:
    """The stake and its commission. That is at least one chip, so that small bets pay it too."""
    due = stake * commission_rate(bet)
    return stake + (max(1, floor(due)) if due else 0)


def payout(bet: Bet, stake: int, faces: Faces) -> int | None:
    """The chips that come back, stake included, if this roll decides the bet."""
    gain = outcome(bet, faces)
    return None if gain is None else stake + floor(stake * gain)


@cache
def edge(bet: Bet) -> Fraction:
    """The share that the house expects to keep of all that is put down, commission included. A push counts."""
    fee = commission_rate(bet)
    return (fee - _mean_gain(bet)) / (1 + fee)


@cache
def edge_with_odds(line: Bet, limit: OddsLimit) -> Fraction:
    """For a new line bet that is always backed in full, as a share of the total staked."""
    points = [moved(line, faces) for faces in _ROLLS if outcome(line, faces) is None]
    backing = [(limit.allows(point) / len(_ROLLS), point.odds) for point in points]
    lost = edge(line) + sum(stake * edge(odds) for stake, odds in backing)
    return lost / (1 + sum(stake for stake, _ in backing))


@cache
def prices(bet: Bet) -> list[Fraction]:
    """All that a chip can win, the least first."""
    return sorted({gain for faces in _ROLLS if (gain := outcome(bet, faces)) and gain > 0})


def _is_rounded_against(bet: Bet, stake: int) -> bool:
    """Whether whole chips make this stake pay less, or cost more, than the bet's edge assumes."""
    overcharged = cost(bet, stake) > stake * (1 + commission_rate(bet))
    return overcharged or any((stake * price).denominator > 1 for price in prices(bet))


def next_exact_stake(bet: Bet, stake: int) -> int:
    return next(higher for higher in count(stake) if not _is_rounded_against(bet, higher))


@cache
def _mean_gain(bet: Bet) -> Fraction:
    gains = []
    for faces in _ROLLS:
        if (gain := outcome(bet, faces)) is not None:
            gains.append(gain)
        elif (onward := moved(bet, faces)) != bet:
            gains.append(_mean_gain(onward))
    return sum(gains) / Fraction(len(gains))
