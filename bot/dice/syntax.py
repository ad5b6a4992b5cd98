"""The syntax tree: what a roll means, with the dialects' spellings gone.

`at` is a place in the typed text. It serves error messages and takes no part in equality.

A node is never changed once made. The classes are not frozen only because that triples the cost of building one.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import TypeAlias

Value: TypeAlias = int | Fraction

COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(slots=True, unsafe_hash=True)
class ByFace:
    """Selects the dice whose value passes a comparison with a number."""

    comparison: str
    number: int

    def matches(self, value: Value) -> bool:
        return COMPARISONS[self.comparison](value, self.number)


class Rank(StrEnum):
    HIGHEST = "h"
    LOWEST = "l"
    MIDDLE = "m"


@dataclass(slots=True, unsafe_hash=True)
class ByRank:
    """Selects dice by their place when sorted."""

    rank: Rank
    count: int


Selector: TypeAlias = ByFace | ByRank


@dataclass(slots=True, unsafe_hash=True)
class Keep:
    """Keeps the dice that any of the selectors picks."""

    selectors: tuple[Selector, ...]


@dataclass(slots=True, unsafe_hash=True)
class Drop:
    selector: Selector
    at: int = field(compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Reroll:
    selectors: tuple[ByFace, ...]
    once: bool
    at: int = field(compare=False)


class Explosion(StrEnum):
    REPEATING = "!"
    COMPOUNDING = "!!"
    PENETRATING = "!p"
    ONCE = "xo"
    ONE_DIE = "ra"

    @property
    def open_ended(self) -> bool:
        return self not in _BOUNDED_EXPLOSIONS


_BOUNDED_EXPLOSIONS = (Explosion.ONCE, Explosion.ONE_DIE)


@dataclass(slots=True, unsafe_hash=True)
class Explode:
    """Adds a die for each match. With no selector, the top face matches."""

    style: Explosion
    selector: ByFace | None
    at: int = field(compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Clamp:
    bound: int
    is_minimum: bool


@dataclass(slots=True, unsafe_hash=True)
class Count:
    """Makes the term's value its successes less its failures, among the dice left at the end."""

    selector: ByFace
    is_failure: bool


Modifier: TypeAlias = Keep | Drop | Reroll | Explode | Clamp | Count


@dataclass(slots=True, unsafe_hash=True)
class Number:
    value: Value
    spelling: str = field(compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Dice:
    """Dice of one size. A Fate die has three sides, worth -1, 0 and 1."""

    count: int | Node
    sides: int | Node
    fate: bool
    modifiers: tuple[Modifier, ...]
    at: int = field(compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Set:
    """Several totals, summed after they are kept, dropped or counted like dice."""

    members: tuple[Node, ...]
    modifiers: tuple[Modifier, ...]
    at: int = field(compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Group:
    """Parentheses, kept so that a reply can show them where they were typed."""

    inner: Node


@dataclass(slots=True, unsafe_hash=True)
class Negative:
    inner: Node


@dataclass(slots=True, unsafe_hash=True)
class Tagged:
    inner: Node
    tags: tuple[str, ...]


@dataclass(slots=True, unsafe_hash=True)
class Call:
    function: str
    arguments: tuple[Node, ...]


@dataclass(slots=True, unsafe_hash=True)
class Step:
    operator: str
    operand: Node
    at: int = field(compare=False)


@dataclass(slots=True, unsafe_hash=True)
class Chain:
    """Operators of one precedence, applied left to right. It is flat, so a long sum is not a deep tree."""

    first: Node
    steps: tuple[Step, ...]


Node: TypeAlias = Number | Dice | Set | Group | Negative | Tagged | Call | Chain


@dataclass(slots=True, unsafe_hash=True)
class Roll:
    """One of the parts between semicolons."""

    tree: Node
    repeats: int
    comment: str
    hints: tuple[str, ...]
    at: int = field(compare=False)
