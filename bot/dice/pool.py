"""Rolled dice, and what each modifier does to them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeAlias

from bot.dice.checks import check_drop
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


def modify(dice: list[Die], modifier: Modifier, values: range, draw: Callable[[], Die]) -> None:
    """Applies a modifier to dice whose faces are worth `values`. New dice go on the end."""
    if isinstance(modifier, (Keep, Drop)):
        sift(dice, modifier)
    elif isinstance(modifier, Explode):
        _explode(dice, modifier, values, draw)
    elif isinstance(modifier, Reroll):
        _reroll(dice, modifier, draw)
    elif isinstance(modifier, Clamp):
        clamp = max if modifier.is_minimum else min
        for die in dice:
            if die.kept:
                die.value = clamp(die.value, modifier.bound)


def sift(entries: Sequence[Entry], modifier: Keep | Drop) -> None:
    # One order serves every selector, so that among equal dice the highest and the lowest are not the same die.
    ranked = sorted(filter(_IS_KEPT, entries), key=_BY_VALUE)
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


def tally(entries: Sequence[Entry], modifiers: tuple[Modifier, ...]) -> Value:
    """The sum of what is kept or, if any modifier counts, its successes less its failures."""
    if not modifiers or Count not in map(type, modifiers):
        total: Value = 0
        for entry in entries:
            if entry.kept:
                total += entry.value
        return total
    counts = [modifier for modifier in modifiers if isinstance(modifier, Count)]
    for entry in entries:
        if entry.kept:
            entry.score = sum(
                {-1 if count.is_failure else 1 for count in counts if count.selector.matches(entry.value)}
            )
    return sum(entry.score for entry in entries)


def _select(ranked: list[Entry], selector: Selector) -> list[Entry]:
    if isinstance(selector, ByFace):
        return [entry for entry in ranked if selector.matches(entry.value)]
    spare = max(0, len(ranked) - selector.count)
    if selector.rank is Rank.HIGHEST:
        return ranked[spare:]
    start = (spare + 1) // 2 if selector.rank is Rank.MIDDLE else 0
    return ranked[start : start + selector.count]


def _discard(entry: Entry) -> None:
    entry.kept = False
    for part in entry.parts:
        part.kept = False


def _reroll(dice: list[Die], reroll: Reroll, draw: Callable[[], Die]) -> None:
    waiting = deque([die for die in dice if die.kept])
    while waiting:
        die = waiting.popleft()
        if any(selector.matches(die.value) for selector in reroll.selectors):
            _discard(die)
            dice.append(draw())
            if not reroll.once:
                waiting.append(dice[-1])


def _explode(dice: list[Die], explode: Explode, values: range, draw: Callable[[], Die]) -> None:
    style = explode.style
    selector = explode.selector or ByFace("==", values[-1])
    compare, number = COMPARISONS[selector.comparison], selector.number
    penetrating, compounding, again = style is Explosion.PENETRATING, style is Explosion.COMPOUNDING, style.open_ended
    chains: dict[Die, list[Die]] = {}
    # Each waiting die is paired with the one that began its chain. The queue grows while it is read.
    waiting = [(die, die) for die in dice if die.kept and not die.exploded]
    for die, origin in waiting:
        if not compare(values[die.face - 1] if penetrating else die.value, number):
            continue
        die.exploded = True
        extra = draw()
        if compounding:
            chains.setdefault(origin, []).append(extra)
        else:
            dice.append(extra)
        if penetrating:
            extra.value -= 1
        if again:
            waiting.append((extra, origin))
        elif style is Explosion.ONE_DIE:
            break
    for origin, chain in chains.items():
        origin.parts = tuple(chain)
        origin.value += sum(extra.value for extra in chain)
