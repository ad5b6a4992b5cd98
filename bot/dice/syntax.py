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


class Unparser:
    """Writes a tree so that it parses back to itself. Subclasses show some kinds of node in other ways."""

    times = "*"

    def unparse(self, node: Node) -> str:
        if isinstance(node, Dice):
            return self.dice(node)
        if isinstance(node, Number):
            return node.spelling
        if isinstance(node, Chain):
            text = self.unparse(node.first)
            for step in node.steps:
                text += f" {self.times if step.operator == '*' else step.operator} {self.unparse(step.operand)}"
            return text
        if isinstance(node, Group):
            return f"({self.unparse(node.inner)})"
        if isinstance(node, Negative):
            return f"-{self.unparse(node.inner)}"
        if isinstance(node, Tagged):
            return self.unparse(node.inner) + "".join(map(self.tag, node.tags))
        if isinstance(node, Call):
            return f"{node.function}({', '.join(map(self.unparse, node.arguments))})"
        return self.set(node)

    def dice(self, node: Dice) -> str:
        count = node.count if isinstance(node.count, int) else self.unparse(node.count)
        sides = node.sides if isinstance(node.sides, int) else self.unparse(node.sides)
        return f"{count}d{'F' if node.fate else sides}{_modifiers(node.modifiers) if node.modifiers else ''}"

    def set(self, node: Set) -> str:
        return f"{{{', '.join(map(self.unparse, node.members))}}}{_modifiers(node.modifiers)}"

    def tag(self, tag: str) -> str:
        return f"[{tag}]"


def _modifiers(modifiers: tuple[Modifier, ...]) -> str:
    text = _modifier(modifiers[0]) if modifiers else ""
    for modifier in modifiers[1:]:
        word = _modifier(modifier)
        # Keep neighbours from fusing into another modifier or a word: ! and p1 are not !p1, nor two ! a !!.
        if text.endswith("!") and word[0] == "!":
            word = f" {word}" if word != "!" else "e"
        elif (text.endswith("!") and word[0] == "p") or (text[-1:].isalpha() and word[0].isalpha()):
            word = f" {word}"
        text += word
    return text


def _modifier(modifier: Modifier) -> str:
    if isinstance(modifier, Keep):
        return "".join(map(_keep, modifier.selectors))
    if isinstance(modifier, Explode):
        return modifier.style + (_face(modifier.selector) if modifier.selector else "")
    if isinstance(modifier, Drop):
        selector = modifier.selector
        return f"d{selector.rank}{selector.count}" if isinstance(selector, ByRank) else f"p{_face(selector)}"
    if isinstance(modifier, Reroll):
        return "".join([("ro" if modifier.once else "rr") + _face(each) for each in modifier.selectors])
    if isinstance(modifier, Clamp):
        return f"{'min' if modifier.is_minimum else 'max'}{modifier.bound}"
    return _count(modifier)


def _keep(selector: Selector) -> str:
    return "k" + (selector.rank + str(selector.count) if isinstance(selector, ByRank) else _signed(selector))


def _count(count: Count) -> str:
    selector = count.selector
    short_names = {"<=": "f"} if count.is_failure else {">=": "t", "<=": "tl"}
    if selector.comparison in short_names and selector.number >= 0:
        return f"{short_names[selector.comparison]}{selector.number}"
    return ("f" if count.is_failure else "cs") + _signed(selector)


def _face(selector: ByFace) -> str:
    return str(selector.number) if selector.comparison == "==" and selector.number >= 0 else _signed(selector)


def _signed(selector: ByFace) -> str:
    return f"{'=' if selector.comparison == '==' else selector.comparison}{selector.number}"
