"""How rare a set of scores is, judged by its total."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple

from bot.dice import DiceError, roll
from bot.dice.limits import MAX_ROLLS
from bot.tabletop.rules.abilities import POSSIBLE_SCORES, Method
from bot.tabletop.rules.rolls import Rng, limited

SAMPLES = 300
# Sampling blocks the event loop, and its cost grows with the dice and with the arithmetic around them.
_MAX_SAMPLED_DICE = 7 * SAMPLES
_MAX_SAMPLED_LENGTH = 16

_SMALL_POOL = re.compile(r"(?P<count>[1-6])d6(?:kh(?P<keep>[1-6])|dl(?P<drop>[1-5]))?(?: \+ (?P<bonus>[0-9]+))?")

Weights = Mapping[int, int]
"""For each value, the number of ways to roll it, or of times that it was sampled."""


class Rarity(NamedTuple):
    chance: Fraction
    """Of a total at least this high or, if `high` is false, at least this low: whichever is less likely."""
    high: bool
    exact: bool


def rarity(method: Method, total: int, rng: Rng) -> Rarity | None:
    """None if chance plays no part, or if an estimate would cost too much."""
    pools = {expression: _SMALL_POOL.fullmatch(expression) for expression in method.expressions}
    weights = {}
    for expression, pool in pools.items():
        found = _counted(pool) if pool else _sampled(expression, rng)
        # A set with an impossible score is refused, so it is not among those to compare with.
        weights[expression] = {score: ways for score, ways in found.items() if score in POSSIBLE_SCORES}
    totals = _summed(weights[expression] for expression in method.expressions)
    if len(totals) < 2:
        return None
    as_high = sum(ways for other, ways in totals.items() if other >= total)
    as_low = sum(ways for other, ways in totals.items() if other <= total)
    chance = Fraction(min(as_high, as_low), sum(totals.values()))
    return Rarity(chance, high=as_high <= as_low, exact=all(pools.values()))


def _counted(pool: re.Match[str]) -> Weights:
    count, bonus = int(pool["count"]), int(pool["bonus"] or 0)
    keep = int(pool["keep"] or count - int(pool["drop"] or 0))
    weights: Counter[int] = Counter()
    # Visit each combination once, highest die first, weighted by the number of orders in which it can be rolled.
    for faces in combinations_with_replacement(range(6, 0, -1), count):
        orders = factorial(count) // prod(factorial(faces.count(face)) for face in set(faces))
        weights[sum(faces[:keep]) + bonus] += orders
    return weights


def _sampled(expression: str, rng: Rng) -> Weights:
    if expression.isdigit():
        return {int(expression): 1}
    if len(expression) > _MAX_SAMPLED_LENGTH:
        return {}
    source = limited(rng, _MAX_SAMPLED_DICE)
    try:
        batches = [roll(f"{MAX_ROLLS}# {expression}", source) for _ in range(SAMPLES // MAX_ROLLS)]
    except DiceError:
        return {}
    return Counter(result.total for batch in batches for result in batch)


def _summed(scores: Iterable[Weights]) -> Weights:
    totals: Weights = {0: 1}
    for weights in scores:
        grown: Counter[int] = Counter()
        for total, ways in totals.items():
            for score, more_ways in weights.items():
                grown[total + score] += ways * more_ways
        totals = grown
    return totals
