"""What a roll does to one bet. The table pays by this, and the house edges are computed from it."""

from enum import StrEnum
from fractions import Fraction
from math import floor

from bot.games.craps.rules.bets import POINTS, Bet, BetType

Faces = tuple[int, int]

CRAPS = (2, 3, 12)
COMMISSION = Fraction(5, 100)
LOSS, PUSH, EVEN = Fraction(-1), Fraction(0), Fraction(1)


def _mirrored(on_4: Fraction, on_5: Fraction, on_6: Fraction) -> dict[int, Fraction]:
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
        by_point = {"1x": (1, 1, 1), "2x": (2, 2, 2), "3x": (3, 3, 3), "3-4-5x": (3, 4, 5)}[self]
        return by_point[min(point, 14 - point) - 4]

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
    """The stake and its commission, which is at least a chip, or a small bet would have true odds for nothing."""
    due = stake * commission_rate(bet)
    return stake + (max(1, floor(due)) if due else 0)


def payout(bet: Bet, stake: int, faces: Faces) -> int | None:
    """The chips that come back, stake included, if this roll decides the bet."""
    gain = outcome(bet, faces)
    return None if gain is None else stake + floor(stake * gain)
