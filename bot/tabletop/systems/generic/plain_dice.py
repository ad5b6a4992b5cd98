"""The dice of a stat block: sums such as 2d6 + 3, small enough to roll for a whole horde."""

import re

from bot.core.errors import Refusal
from bot.tabletop.rules.rolls import MAX_STAT_BLOCK_DICE

MAX_SIDES = 100
MAX_TERMS = 5
MAX_NUMBER = 9_999
_TERM = r"(?:[0-9]{0,9}d[0-9]{1,9}|[0-9]{1,9})"
_SUM = re.compile(rf"{_TERM}(?:[+-]{_TERM})*")


def normalised(text: str) -> str:
    """The canonical spelling. Refuses dice that are out of bounds."""
    packed = "".join(text.lower().split())
    if not _SUM.fullmatch(packed) or re.search(r"[0-9]\s+[0-9]", text):
        raise Refusal("Write dice and numbers only, as in 1d8+3.")
    terms = _terms(packed)
    dice = [(count, sides) for _, count, sides in terms if sides is not None]
    if not all(count and 1 <= sides <= MAX_SIDES for count, sides in dice) or count_of(packed) > MAX_STAT_BLOCK_DICE:
        raise Refusal(f"A roll takes 1 to {MAX_STAT_BLOCK_DICE} dice, of 1 to {MAX_SIDES} sides.")
    if len(terms) > MAX_TERMS or any(count > MAX_NUMBER for _, count, _ in terms):
        raise Refusal(f"A roll adds at most {MAX_TERMS} parts, and no number over {MAX_NUMBER:,}.")
    parts = (f"{sign} {count}{f'd{sides}' if sides else ''}" for sign, count, sides in terms)
    return " ".join(parts).removeprefix("+ ")


def count_of(dice: str) -> int:
    return sum(count for _, count, sides in _terms(dice) if sides)


def average(dice: str) -> int:
    """Rounded down, as stat blocks print it."""
    return sum(int(f"{sign}{count}") * ((sides or 1) + 1) for sign, count, sides in _terms(dice)) // 2


def _terms(dice: str) -> list[tuple[str, int, int | None]]:
    found = re.findall(r"([+-]?)(?=[0-9d])([0-9]*)(?:d([0-9]+))?", dice.replace(" ", ""))
    return [(sign or "+", int(count or 1), int(sides) if sides else None) for sign, count, sides in found]
