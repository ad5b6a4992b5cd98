"""Rolls syntax trees. Arithmetic is exact: values stay integers until a division leaves a remainder."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from bot.dice.errors import DiceError
from bot.dice.limits import (
    MAX_DICE,
    MAX_LENGTH,
    NUMBER_TOO_LARGE,
    TOO_LARGE,
    TOO_LARGE_DENOMINATOR,
    TOO_MANY_DICE,
    check_can_end,
    check_count,
    check_sides,
    die_values,
)
from bot.dice.pool import Die, Entry, Member, apply_modifiers, keep_or_drop, total_of
from bot.dice.randomness import secure_dice, secure_die
from bot.dice.request import Mode, parse
from bot.dice.result import Result
from bot.dice.scanner import clean
from bot.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Dice,
    Drop,
    Group,
    Keep,
    Negative,
    Node,
    Number,
    Roll,
    Set,
    Tagged,
    Value,
)

_HALF = Fraction(1, 2)


def roll(text: str, rng: Callable[[int], int] | None = None, *, mode: Mode | None = None) -> list[Result]:
    """Rolls `text`, giving one result for each roll and repeat in it.

    `rng(sides)` returns a face from 1 to `sides`. Whatever the text, only `DiceError` is raised.
    """
    if len(text) <= MAX_LENGTH:  # Anything longer is refused unread.
        text = clean(text)
    try:
        roller = Roller(rng)
        results = []
        for each in parse(text, mode):
            for _ in range(each.repeats):
                results.append(roller.result(each))
        return results
    except DiceError as error:
        error.text = text
        raise


class Roller:
    """Rolls the trees of one request, which share one allowance of dice."""

    # Reset for each result.
    _dice: list[Die]
    _pools: dict[int, list[Die]]
    _sets: dict[int, list[Member]]

    def __init__(self, rng: Callable[[int], int] | None) -> None:
        self._rng = rng or secure_die
        self._dice_left = MAX_DICE

    def result(self, request: Roll) -> Result:
        self._dice, self._pools, self._sets = [], {}, {}
        total = int(bounded(self._value(request.tree), request.at))
        return Result(total, tuple(self._dice), request, self._pools, self._sets)

    def _value(self, node: Node) -> Value:
        if isinstance(node, Dice):
            return self._roll_dice(node)
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Chain):
            value = self._value(node.first)
            for step in node.steps:
                value = calculate(value, step.operator, self._value(step.operand), step.at)
            return value
        if isinstance(node, (Group, Tagged)):
            return self._value(node.inner)
        if isinstance(node, Negative):
            return -self._value(node.inner)
        if isinstance(node, Call):
            return FUNCTIONS[node.function](*[self._value(argument) for argument in node.arguments])
        return self._roll_set(node)

    def _roll_dice(self, node: Dice) -> Value:
        count = node.count if isinstance(node.count, int) else int(self._value(node.count))
        check_count(count, node.at)
        if isinstance(node.sides, int):
            values = die_values(node.sides, node.fate)
        else:
            sides = int(self._value(node.sides))
            check_sides(sides, node.at)
            values = die_values(sides, node.fate)
            check_can_end(node.modifiers, values)
        dice = self._pools[node.at] = (
            [self._draw_one(values, node.at)] if count == 1 else self._draw(count, values, node.at)
        )
        if node.modifiers:
            apply_modifiers(dice, node.modifiers, values, partial(self._draw_one, values, node.at))
        return bounded(total_of(dice, node.modifiers), node.at)

    def _draw(self, count: int, values: range, at: int) -> list[Die]:
        self._dice_left -= count
        if self._dice_left < 0:
            raise DiceError(TOO_MANY_DICE, at)
        rng, sides, shift = self._rng, len(values), values[0] - 1
        faces = secure_dice(count, sides) if rng is secure_die else [rng(sides) for _ in range(count)]
        dice = [Die(face, sides, face + shift) for face in faces]
        self._dice += dice
        return dice

    def _draw_one(self, values: range, at: int) -> Die:
        self._dice_left -= 1
        if self._dice_left < 0:
            raise DiceError(TOO_MANY_DICE, at)
        sides = len(values)
        face = self._rng(sides)
        die = Die(face, sides, face + values[0] - 1)
        self._dice.append(die)
        return die

    def _roll_set(self, node: Set) -> Value:
        members = []
        for member in node.members:
            first_die = len(self._dice)
            value = self._value(member)
            members.append(Member(value, self._dice[first_die:]))
        self._sets[node.at] = members
        kept: Sequence[Entry] = members
        for modifier in node.modifiers:
            if isinstance(modifier, Keep | Drop):
                kept = keep_or_drop(kept, modifier)
        return bounded(total_of(members, node.modifiers), node.at)


def _divide(dividend: Value, divisor: Value) -> Value:
    whole, remainder = divmod(dividend, divisor)
    return Fraction(dividend, divisor) if remainder else whole


def _round_half_away(value: Value) -> int:
    return int(value + _HALF if value >= 0 else value - _HALF)


_OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "//": operator.floordiv,
    "%": operator.mod,
    **COMPARISONS,
}

FUNCTIONS: dict[str, Callable[..., Value]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": _round_half_away,
    "abs": abs,
    "min": min,
    "max": max,
}


def calculate(left: Value, sign: str, right: Value, at: int) -> Value:
    try:
        return bounded(_OPERATORS[sign](left, right), at)
    except ZeroDivisionError:
        raise DiceError("That divides by zero, so use a divisor that cannot be 0.", at) from None


def bounded(value: Value, at: int) -> Value:
    if not -TOO_LARGE < value < TOO_LARGE:
        raise DiceError(NUMBER_TOO_LARGE, at)
    if value.denominator >= TOO_LARGE_DENOMINATOR:
        raise DiceError("That fraction is too fine to keep exact, so divide less often or round on the way.", at)
    return value
