"""Notes for rolls that are valid but mean something else in another dialect."""

from bot.dice.syntax import Dice, Node, Number

MULTIPLY_NOT_REPEAT = "A number in front repeats the roll; to multiply, use *."
SUM_IN_COMMENT = "Numbers in a comment are not counted; put the whole sum before the words."
ADVANTAGE_IN_COMMENT = "Words in a comment change nothing; put adv or dis right after the roll."

_COUNTERS = {">": "t", ">=": "t", "<": "tl", "<=": "tl", "==": "cs"}
_RANGES = {"t": " or more", "tl": " or less", "cs": ""}


def multiply_not_explode(number: int) -> str:
    return f"x{number} explodes on a {number}; to multiply, write *{number}."


def shots_not_division(left: Node, right: Node) -> str | None:
    """The hint for `2/d6`, or None if this is not a number over a plain die."""
    if not isinstance(left, Number) or not isinstance(right, Dice) or not isinstance(left.value, int):
        return None
    shots = {1: "one shot", 2: "two shots"}.get(left.value, f"{left.value} shots")
    return f"{left.value}/d{right.sides} is a division here; on a fighter's sheet it means {shots} of d{right.sides}."


def count_not_compare(left: Node, comparison: str, right: Node) -> str | None:
    """The hint for `10d6>5`, or None if this is not a bare pool against a whole number."""
    counter = _COUNTERS.get(comparison)
    if counter is None or not isinstance(left, Dice) or left.modifiers or left.count == 1:
        return None
    if not isinstance(right, Number) or not isinstance(right.value, int):
        return None
    target = right.value
    return f"This compares the total; to count the dice that show {target}{_RANGES[counter]}, use {counter}{target}."
