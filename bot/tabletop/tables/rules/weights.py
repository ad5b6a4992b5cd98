"""Turning weights into the faces of one die."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from bot.core.errors import Refusal
from bot.dice.limits import MAX_SIDES
from bot.tabletop.tables.rules.errors import BadLine, quoted
from bot.tabletop.tables.rules.layout import Entry
from bot.tabletop.tables.rules.numbers import is_unclear_weight, share_in, weight_in
from bot.tabletop.tables.rules.table import Table, from_weights

_PLACES = 4  # A spreadsheet writes a third with fifteen.


def weighed(entries: Sequence[Entry]) -> Table:
    """A row of weight 0 is left out."""
    weights = [weight_of(entry) for entry in entries]
    if not any(weights):
        raise Refusal("Every row has a weight of 0, so none could come up.")
    scale = Fraction(lcm(*(weight.denominator for weight in weights)))
    if scale > 1:
        scale /= gcd(*(int(weight * scale) for weight in weights))
    if sum(weights) * scale > MAX_SIDES:
        heaviest = entries[weights.index(max(weights))]
        raise BadLine(heaviest.line, f"these weights need a die of over {MAX_SIDES:,} sides. Use smaller, whole ones.")
    return from_weights((int(weight * scale), e.text) for weight, e in zip(weights, entries, strict=True) if weight)


def weight_of(entry: Entry) -> Fraction:
    if (share := share_in(entry.number)) is not None:
        return share
    weight = weight_in(entry.number)
    if weight is None:
        fault = f"{quoted(entry.number)} is not a weight" if entry.number else "this row has no weight"
        raise BadLine(entry.line, f"{fault}. Write a number such as 3 or 25%.")
    if is_unclear_weight(entry.number):
        raise BadLine(entry.line, f"the weight {entry.number} could be thousands or decimals. Use a whole number.")
    return max(round(weight, _PLACES), Fraction(1, 10**_PLACES)) if weight else weight
