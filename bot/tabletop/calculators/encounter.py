"""The encounter level of a group of creatures, in D&D 3.5."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from bot.core.errors import Refusal
from bot.tabletop.calculators.challenge import read_cr
from bot.tabletop.calculators.inputs import normalize, quoted

MAX_CREATURES = 1000
_EXAMPLE = "List the CRs with any counts in front, such as 8x3, 2x7, 10 or 4 x 1/2."
_SEPARATORS = re.compile(r"(?:[ ,;+&]|\band\b)*")
_COUNT = r"(?P<count>\d{1,9})"
_CR = r"(?P<cr>\d+ ?/ ?\d+|0,\d+|\d*\.\d+|\d+)"  # No CR is 0, so the comma in 0,5 is a decimal comma.
_END = r"(?! ?[x×*/])(?=[ ,;+&]|$)"
_GROUP_FORMS = [
    re.compile(form + _END, re.ASCII)
    for form in (
        rf"{_COUNT} ?(?:[x×*] ?(?:cr ?)?|cr ?){_CR}",  # 8x3, 8 x CR 3, 8 CR 3
        rf"cr ?{_CR} ?[x×*] ?{_COUNT}",  # CR 3 x 8
        rf"(?:cr ?)?{_CR}",
    )
]


class Rule(Enum):
    FRACTIONS = auto()
    EQUAL = auto()
    CLOSE = auto()
    FAR = auto()


@dataclass(frozen=True)
class Step:
    lower: Fraction
    higher: Fraction
    result: Fraction
    rule: Rule
    pairs: int
    """How many such pairs were combined."""


@dataclass(frozen=True)
class Encounter:
    creatures: Counter[Fraction]
    level: Fraction
    steps: list[Step]


def read_creatures(typed: str) -> Counter[Fraction]:
    """How many there are of each CR."""
    creatures: Counter[Fraction] = Counter()
    rest = normalize(typed).removesuffix(".")
    while rest := _skip_separators(rest):
        found = next(filter(None, (form.match(rest) for form in _GROUP_FORMS)), None)
        if not found:
            raise Refusal(f"I cannot read {quoted(rest.partition(',')[0])}. {_EXAMPLE}")
        count = int(found.groupdict().get("count", 1))
        if not count:
            raise Refusal(f"{quoted(found[0])} is a group of none. A count is 1 or more.")
        creatures[read_cr(found["cr"])] += count
        rest = rest[found.end() :]
    return creatures


def _skip_separators(text: str) -> str:
    gap = _SEPARATORS.match(text)
    return text[gap.end() :] if gap else text


def encounter_level(creatures: Counter[Fraction]) -> Encounter:
    """Replaces the two lowest values with their combination until one is left."""
    if not 1 <= creatures.total() <= MAX_CREATURES:
        raise Refusal(f"An encounter takes 1 to {MAX_CREATURES:,} creatures. {_EXAMPLE}")
    left, steps = creatures.copy(), []
    while left.total() > 1:
        lower = min(left)
        higher = lower if left[lower] > 1 else min(left.keys() - {lower})
        # Equal values always make a higher one, so all their pairs can go in one step.
        pairs = max(left[lower] // 2, 1)
        result, rule = _combine(lower, higher)
        left -= Counter([lower, higher] * pairs)
        left[result] += pairs
        steps.append(Step(lower, higher, result, rule, pairs))
    return Encounter(creatures, min(left), steps)


def _combine(lower: Fraction, higher: Fraction) -> tuple[Fraction, Rule]:
    if higher < 1:
        # There are no levels between 1 and 2, so such a sum is rounded down.
        return min(lower + higher, Fraction(1)), Rule.FRACTIONS
    if lower == higher:
        return higher + 2, Rule.EQUAL
    if higher - lower <= 2:
        return higher + 1, Rule.CLOSE
    return higher, Rule.FAR
