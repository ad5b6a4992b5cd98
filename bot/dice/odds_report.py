"""A query about odds, and the statistics and histogram that answer it."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, count
from math import gcd, isqrt
from typing import NamedTuple

from bot.dice.counting.tree import count_roll
from bot.dice.counting.ways import FULL_BUDGET, Budget, Ways, compared
from bot.dice.distribution import count_or_sample, locating_errors
from bot.dice.errors import DiceError
from bot.dice.request import Mode, parse
from bot.dice.syntax import Roll

MAX_ROLLS = 8
KEPT_BITS = 256
"""Longer weights are rounded to this many bits. No reply could show the difference."""
_USUAL_TAIL, _INVISIBLE_TAIL = Fraction(1, 20), Fraction(1, 2000)
_ONE_ROLL_PER_SIDE = "A contest is one roll against one, so take out the others, or join them with +."


@dataclass(frozen=True)
class OddsQuery:
    text: str
    versus: str | None = None
    target: int | None = None
    mode: Mode | None = None
    totals: tuple[int, ...] = ()
    """Totals that were rolled, for which to report the chances of lower and higher ones."""

    def rolls(self) -> list[tuple[str, Roll]]:
        """Each roll with its source text. The `versus` roll comes last."""
        with locating_errors(self.text) as text:
            rolls = parse(text, self.mode)
            if len(rolls) > MAX_ROLLS:
                raise DiceError(f"A chart has room for {MAX_ROLLS} rolls, so ask for fewer.", rolls[MAX_ROLLS].at)
            if len(rolls) > 1 and self.versus is not None:
                raise DiceError(_ONE_ROLL_PER_SIDE, rolls[1].at)
        found = [(text, roll) for roll in rolls]
        if self.versus is not None:
            with locating_errors(self.versus) as text:
                second, *others = parse(text)
                if others:
                    raise DiceError(_ONE_ROLL_PER_SIDE, others[0].at)
                found.append((text, second))
        return found


class Chances(NamedTuple):
    lower: Fraction
    same: Fraction
    higher: Fraction


@dataclass(frozen=True)
class RollStats:
    roll: Roll
    mean: Fraction
    spread: Fraction
    """The standard deviation."""
    lowest: int
    highest: int
    usual: tuple[int, int]
    """At least nine rolls in ten fall within these."""
    around: dict[int, Chances]
    """For the query's target and totals."""
    is_cut: bool
    samples: int | None


class Histogram(NamedTuple):
    start: int
    width: int
    shares: list[list[float]]
    """By roll, and then by bin."""


@dataclass(frozen=True)
class OddsReport:
    query: OddsQuery
    all_stats: list[RollStats]
    contest: Chances | None
    """Of the first roll against the second."""
    histogram: Histogram


def build_report(query: OddsQuery, exact_budget: int | None = None, *, bins: int = 100) -> OddsReport:
    """With `exact_budget`, raises `TooCostly` if it does not cover an exact answer."""
    rolls, curves, all_stats = query.rolls(), [], []
    asked = {total for total in (*query.totals, query.target) if total is not None}
    for typed, roll in rolls:
        budget = Budget((exact_budget or FULL_BUDGET) // len(rolls))
        with locating_errors(typed):
            ways, samples = (
                (count_roll(roll, budget), None) if exact_budget else count_or_sample(roll, budget, len(rolls))
            )
        curve = _Cumulative(ways)
        curves.append(curve)
        all_stats.append(
            RollStats(
                roll,
                *curve.mean_and_spread(),
                lowest=curve.totals[0],
                highest=curve.totals[-1],
                usual=curve.without_tails(_USUAL_TAIL),
                around={total: curve.around(total) for total in asked},
                is_cut=sum(ways.weights.values()) < ways.out_of,
                samples=samples,
            )
        )
    contest = None
    if query.versus is not None:
        one, other = (curve.ways for curve in curves)
        weights = compared(one, other, Budget(100 * FULL_BUDGET))
        contest = Chances(*(Fraction(weight, sum(weights)) for weight in weights))
    marked = query.target if query.target is not None else next(iter(query.totals), None)
    return OddsReport(query, all_stats, contest, _histogram(curves, bins, marked))


class _Cumulative:
    """A cumulative distribution. It ignores the explosions that were cut, so its chances add up to one."""

    def __init__(self, ways: Ways) -> None:
        excess = ways.bits - KEPT_BITS
        weights = (
            {total: (weight >> excess) | 1 for total, weight in ways.weights.items()} if excess > 0 else ways.weights
        )
        self.totals = sorted(map(int, weights))
        self._below = [0, *accumulate(map(weights.__getitem__, self.totals))]
        self.ways = Ways(weights, self._below[-1])

    def mean_and_spread(self) -> tuple[Fraction, Fraction]:
        weights, out_of = self.ways
        first = sum([total * weights[total] for total in self.totals])
        second = sum([total * total * weights[total] for total in self.totals])
        digits = 10**6
        return Fraction(first, out_of), Fraction(isqrt((second * out_of - first * first) * digits**2), out_of * digits)

    def share_below(self, total: int) -> Fraction:
        return Fraction(self._below[bisect_left(self.totals, total)], self.ways.out_of)

    def around(self, total: int) -> Chances:
        lower, not_higher = self.share_below(total), self.share_below(total + 1)
        return Chances(lower, not_higher - lower, 1 - not_higher)

    def without_tails(self, tail: Fraction) -> tuple[int, int]:
        left_out = self.ways.out_of * tail.numerator // tail.denominator
        low, high = bisect_right(self._below, left_out), bisect_left(self._below, self.ways.out_of - left_out)
        return self.totals[low - 1], self.totals[high - 1]


def _histogram(curves: list[_Cumulative], bins: int, marked: int | None) -> Histogram:
    """Tails too thin to see are left out if they need room. A marked total starts a bin."""
    low, high = min(curve.totals[0] for curve in curves), max(curve.totals[-1] for curve in curves)
    if high - low >= min(bins, 30):
        shown = [end for curve in curves for end in curve.without_tails(_INVISIBLE_TAIL)]
        if marked is not None and low <= marked <= high:
            shown.append(marked)
        # A slight trim gains nothing, and would leave a flat curve with a dip in its last bin.
        if (max(shown) - min(shown)) * 100 < (high - low) * 99:
            low, high = min(shown), max(shown)
    round_widths = (first * 10**zeros for zeros in count() for first in (1, 2, 5))
    width = next(width for width in round_widths if width * bins > high - low)
    # Totals that come in steps, as of d100 * 3, would otherwise fall one in this bin and two in the next.
    step = gcd(*{total - curve.totals[0] for curve in curves for total in curve.totals}) if width > 1 else 1
    if 1 < step < width:
        width += -width % step
    start = low if marked is None else low - (low - marked) % width
    edges = range(start, high + width + 1, width)
    below = [[curve.share_below(edge) for edge in edges] for curve in curves]
    return Histogram(start, width, [[float(row[at + 1] - row[at]) for at in range(len(edges) - 1)] for row in below])
