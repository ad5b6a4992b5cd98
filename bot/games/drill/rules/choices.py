"""The answers on offer for a product."""

from bot.matches.game import Die

SIDES = 12
CHOICES = 4

_PRODUCTS = sorted({a * b for a in range(1, SIDES + 1) for b in range(1, SIDES + 1)})


def choices_for(product: int, pick: Die) -> tuple[int, ...]:
    """Neighbouring products of the times table, shuffled.

    All are odd or all even, and the right one may be any in the run, so that none stands out from the rest.
    """
    alike = [other for other in _PRODUCTS if other % 2 == product % 2]
    first = min(max(alike.index(product) + 1 - pick(CHOICES), 0), len(alike) - CHOICES)
    run = alike[first : first + CHOICES]
    return tuple(run.pop(pick(left) - 1) for left in range(CHOICES, 0, -1))
