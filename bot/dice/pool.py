"""Rolled dice, and what each modifier does to them.

Twenty modifiers may each pass over 10,000 dice on the event loop, so no pass calls a Python function for every die.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from bot.dice.limits import check_drop
from bot.dice.syntax import (
    COMPARISONS,
    ByFace,
    ByRank,
    Clamp,
    Count,
    Drop,
    Explode,
    Explosion,
    Keep,
    Modifier,
    Rank,
    Reroll,
    Selector,
    Value,
)


@dataclass(slots=True, eq=False)
class Die:
    """One draw. `face` is from 1 to `sides`; `value` is what it is worth after the modifiers."""

    face: int
    sides: int
    value: int
    kept: bool = True
    exploded: bool = False
    # 1 for a success and -1 for a failure, when the pool is counted.
    score: int = 0
    # The extra dice that were compounded into this one. Their worth is already in `value`.
    parts: tuple[Die, ...] = ()


@dataclass(slots=True, eq=False)
class Member:
    """One total in a set, and the dice that made it."""

    value: Value
    parts: Sequence[Die]
    kept: bool = True
    score: int = 0


Entry: TypeAlias = Die | Member

_BY_VALUE = attrgetter("value")
_IS_KEPT = attrgetter("kept")


def apply_modifiers(dice: list[Die], modifiers: tuple[Modifier, ...], values: range, draw: Callable[[], Die]) -> None:
    """Applies modifiers to dice whose faces are worth `values`. New dice go on the end."""
    # What the last keep or drop left is in order already, which makes it quick to rank again.
    entries: Sequence[Entry] = dice
    for modifier in modifiers:
        if isinstance(modifier, (Keep, Drop)):
            entries = keep_or_drop(entries, modifier)
            continue
        entries = dice
        if isinstance(modifier, Explode):
            _explode(dice, modifier, values, draw)
        elif isinstance(modifier, Reroll):
            _reroll(dice, modifier, draw)
        elif isinstance(modifier, Clamp):
            _clamp(dice, modifier)


def keep_or_drop(entries: Sequence[Entry], modifier: Keep | Drop) -> list[Entry]:
    """Returns what is still kept, from the lowest."""
    # One order serves every selector, so that among equal dice the highest and the lowest are not the same die.
    ranked = _ranked(entries)
    if isinstance(modifier, Keep):
        dropped = set(ranked)
        for selector in modifier.selectors:
            dropped.difference_update(_select(ranked, selector))
    else:
        if isinstance(modifier.selector, ByRank):
            check_drop(modifier.selector.count, len(ranked), modifier.at)
        dropped = set(_select(ranked, modifier.selector))
    for entry in dropped:
        _discard(entry)
    return [entry for entry in ranked if entry.kept]


def total_of(entries: Sequence[Entry], modifiers: tuple[Modifier, ...]) -> Value:
    """The sum of what is kept or, if any modifier counts, its successes less its failures."""
    if not modifiers or Count not in map(type, modifiers):
        total: Value = 0
        for entry in entries:
            if entry.kept:
                total += entry.value
        return total
    ranked = _ranked(entries)
    successes: set[Entry] = set()
    failures: set[Entry] = set()
    for count in modifiers:
        if isinstance(count, Count):
            (failures if count.is_failure else successes).update(_select(ranked, count.selector))
    for entry in ranked:
        entry.score = int(entry in successes) - int(entry in failures)
    return len(successes) - len(failures)


def _ranked(entries: Sequence[Entry]) -> list[Entry]:
    return sorted(filter(_IS_KEPT, entries), key=_BY_VALUE)


def _select(ranked: list[Entry], selector: Selector) -> list[Entry]:
    if isinstance(selector, ByFace):
        comparison, number = selector.comparison, selector.number
        below, up_to = bisect_left(ranked, number, key=_BY_VALUE), bisect_right(ranked, number, key=_BY_VALUE)
        if comparison == "==":
            return ranked[below:up_to]
        edge = below if comparison in ("<", ">=") else up_to
        return ranked[:edge] if comparison[0] == "<" else ranked[edge:]
    spare = max(0, len(ranked) - selector.count)
    if selector.rank is Rank.HIGHEST:
        return ranked[spare:]
    start = (spare + 1) // 2 if selector.rank is Rank.MIDDLE else 0
    return ranked[start : start + selector.count]


def _clamp(dice: list[Die], clamp: Clamp) -> None:
    bound, is_minimum = clamp.bound, clamp.is_minimum
    for die in dice:
        if (die.value < bound if is_minimum else die.value > bound) and die.kept:
            die.value = bound


def _discard(entry: Entry) -> None:
    entry.kept = False
    for part in entry.parts:
        part.kept = False


def _reroll(dice: list[Die], reroll: Reroll, draw: Callable[[], Die]) -> None:
    tests = [(COMPARISONS[selector.comparison], selector.number) for selector in reroll.selectors]
    waiting = [die for die in dice if die.kept]  # It grows while it is read.
    for die in waiting:
        for compare, number in tests:
            if compare(die.value, number):
                _discard(die)
                dice.append(draw())
                if not reroll.once:
                    waiting.append(dice[-1])
                break


def _explode(dice: list[Die], explode: Explode, values: range, draw: Callable[[], Die]) -> None:
    style = explode.style
    selector = explode.selector or ByFace("==", values[-1])
    compare, number = COMPARISONS[selector.comparison], selector.number
    penetrating, compounding, again = style is Explosion.PENETRATING, style is Explosion.COMPOUNDING, style.open_ended
    chains: dict[Die, list[Die]] = {}
    # Each waiting die is paired with the one that began its chain. The queue grows while it is read.
    waiting = [
        (die, die)
        for die in dice
        if compare(values[die.face - 1] if penetrating else die.value, number) and die.kept and not die.exploded
    ]
    for die, origin in waiting:
        die.exploded = True
        extra = draw()
        if compounding:
            chains.setdefault(origin, []).append(extra)
        else:
            dice.append(extra)
        if again and compare(extra.value, number):
            waiting.append((extra, origin))
        if penetrating:
            extra.value -= 1
        if style is Explosion.ONE_DIE:
            break
    for origin, chain in chains.items():
        origin.parts = tuple(chain)
        origin.value += sum(extra.value for extra in chain)
