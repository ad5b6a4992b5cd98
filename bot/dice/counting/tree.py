"""Counts a syntax tree, as the roller rolls it. It refuses a roll that the roller could refuse for any outcome."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import assert_never

from bot.dice.arithmetic import FUNCTIONS, bounded, calculate
from bot.dice.counting.budget import STEP, Budget
from bot.dice.counting.pools import NO_CUT, count_dice, count_set
from bot.dice.counting.ranked import ranked_sum
from bot.dice.counting.sums import added
from bot.dice.counting.ways import FRACTION_COST, Ways, certain, compared, mapped, mixed, paired
from bot.dice.errors import DiceError
from bot.dice.limits import MAX_DICE, TOO_MANY_DICE, check_can_end, check_count, check_sides, die_values
from bot.dice.syntax import (
    COMPARISONS,
    Call,
    Chain,
    Dice,
    Explode,
    Group,
    Negative,
    Node,
    Number,
    Roll,
    Set,
    Step,
    Tagged,
    Value,
)

MAX_CUT = Fraction(1, 10**12)


def count_roll(roll: Roll, budget: Budget) -> Ways:
    """Raises `TooCostly`."""
    counter = _Counter(roll, budget)
    return counter.whole(_bounded(counter.ways(roll.tree), roll.at))


def dice_terms(node: Node | int) -> Iterator[Dice]:
    match node:
        case Dice():
            yield node
            inner: tuple[Node | int, ...] = (node.count, node.sides)
        case Chain():
            inner = (node.first, *(step.operand for step in node.steps))
        case Group() | Negative() | Tagged():
            inner = (node.inner,)
        case Call():
            inner = node.arguments
        case Set():
            inner = node.members
        case _:
            return
    for each in inner:
        yield from dice_terms(each)


def _explodes(node: Dice) -> bool:
    return Explode in map(type, node.modifiers)


class _Counter:
    def __init__(self, roll: Roll, budget: Budget) -> None:
        self._roll = roll
        self._budget = budget
        self._dice_left = MAX_DICE // roll.repeats

    def ways(self, node: Node) -> Ways:
        match node:
            case Dice():
                return _bounded(self._dice(node), node.at)
            case Number():
                return certain(node.value)
            case Chain():
                return reduce(self._step, node.steps, self.ways(node.first))
            case Group() | Tagged():
                return self.ways(node.inner)
            case Negative():
                return mapped(self.ways(node.inner), _negated, self._budget)
            case Call() if len(node.arguments) == 1:
                return mapped(self.ways(node.arguments[0]), FUNCTIONS[node.function], self._budget)
            case Call():
                counts = [node.function == "min", node.function == "max"]
                return reduce(
                    lambda one, other: ranked_sum([(one, 1), (other, 1)], counts, lambda value: value, self._budget),
                    map(self.ways, node.arguments),
                )
            case Set():
                return _bounded(count_set(list(map(self.ways, node.members)), node.modifiers, self._budget), node.at)
            case _:
                assert_never(node)

    def whole(self, ways: Ways) -> Ways:
        return ways if ways.is_whole else mapped(ways, int, self._budget)

    def _step(self, left: Ways, step: Step) -> Ways:
        right, budget = self.ways(step.operand), self._budget
        if step.operator in COMPARISONS:
            weights: dict[Value, int] = {}
            for sign, weight in zip((-1, 0, 1), compared(left, right, budget), strict=True):
                if weight:
                    result = int(COMPARISONS[step.operator](sign, 0))
                    weights[result] = weights.get(result, 0) + weight
            return Ways(weights, left.out_of * right.out_of)
        if step.operator in "+-":
            right = mapped(right, _negated, budget) if step.operator == "-" else right
            return _bounded(added(left, right, budget), step.at)
        cost = 5 * STEP if step.operator != "/" and left.is_whole and right.is_whole else 2 * FRACTION_COST
        return paired(left, right, lambda one, other: calculate(one, step.operator, other, step.at), budget, cost)

    def _dice(self, node: Dice) -> Ways:
        # The terms that explode share what may be cut, and leave a little over.
        max_cut = MAX_CUT / (sum(map(_explodes, dice_terms(self._roll.tree))) + 1) if _explodes(node) else NO_CUT
        if isinstance(node.count, int) and isinstance(node.sides, int):
            self._take(node.count, node.at)
            return count_dice(node.count, die_values(node.sides, node.fate), node.modifiers, max_cut, self._budget)
        numbers, sizes = (
            certain(part) if isinstance(part, int) else self.whole(self.ways(part)) for part in (node.count, node.sides)
        )
        check_count(int(min(numbers.weights)), node.at)
        self._take(int(max(numbers.weights)), node.at)
        self._budget.spend(len(numbers.weights) * len(sizes.weights) * 100 * STEP)
        for sides in map(int, sizes.weights):
            check_sides(sides, node.at)
            check_can_end(node.modifiers, die_values(sides, node.fate))
        cases = (
            (
                Fraction(number_weight * size_weight, numbers.out_of * sizes.out_of),
                count_dice(int(number), die_values(int(sides), node.fate), node.modifiers, max_cut, self._budget),
            )
            for number, number_weight in numbers.weights.items()
            for sides, size_weight in sizes.weights.items()
        )
        return mixed(cases, self._budget)

    def _take(self, dice: int, at: int) -> None:
        self._dice_left -= dice
        if self._dice_left < 0:
            raise DiceError(TOO_MANY_DICE, at)


def _bounded(ways: Ways, at: int) -> Ways:
    for value in (min(ways.weights), max(ways.weights)) if ways.is_whole else ways.weights:
        bounded(value, at)
    return ways


def _negated(value: Value) -> Value:
    return -value
