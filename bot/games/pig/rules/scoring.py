"""The points of a roll, and the chance of each number of points."""

from collections import Counter
from functools import cache
from itertools import product
from typing import NamedTuple

SIDES = 6
DOUBLE_ONES = 25


class RollOdds(NamedTuple):
    bust: float
    gains: tuple[tuple[int, float], ...]
    """Points and their chance, from the fewest points up."""


def points(faces: tuple[int, ...]) -> int | None:
    """What a roll adds to the turn; `None` if it loses the turn."""
    if faces == (1, 1):
        return DOUBLE_ONES
    if 1 in faces:
        return None
    is_double = len(faces) == 2 and faces[0] == faces[1]
    return 2 * sum(faces) if is_double else sum(faces)


@cache
def roll_odds(dice: int) -> RollOdds:
    rolls = [points(faces) for faces in product(range(1, SIDES + 1), repeat=dice)]
    gains = sorted(Counter(filter(None, rolls)).items())
    return RollOdds(rolls.count(None) / len(rolls), tuple((gain, ways / len(rolls)) for gain, ways in gains))
