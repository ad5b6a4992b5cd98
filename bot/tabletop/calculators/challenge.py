"""The challenge rating of a creature with class levels, in D&D 3.5."""

import re
from dataclasses import dataclass
from fractions import Fraction

from bot.core.errors import Refusal
from bot.tabletop.calculators.inputs import normalize, quoted, require_between

MAX_CR = 100
MAX_CLASS_LEVELS = 100
_FRACTIONS = [Fraction(1, parts) for parts in (2, 3, 4, 6, 8, 10)]
_CR = re.compile(r"(?:cr ?)?(\d{1,3} ?/ ?[1-9]\d?|\d{0,3}[.,]\d{1,3}|\d{1,3})", re.ASCII)


@dataclass(frozen=True)
class Rating:
    cr: Fraction
    working: list[str]


def read_cr(typed: str) -> Fraction:
    if found := _CR.fullmatch(normalize(typed)):
        cr = Fraction(found[1].replace(" ", "").replace(",", "."))
        if cr in _FRACTIONS or (cr.denominator == 1 and 1 <= cr <= MAX_CR):
            return cr
    raise Refusal(
        f"{quoted(typed)} is not a CR. "
        f"Give a whole number from 1 to {MAX_CR}, or one of {', '.join(map(str, _FRACTIONS))}."
    )


def challenge_rating(
    levels: int,
    base: Fraction | None = None,
    hit_dice: int | None = None,
    *,
    npc: bool = False,
    nonassociated: bool = False,
) -> Rating:
    """`base` is None for a race with no hit dice of its own. `hit_dice` are racial, and None when not stated."""
    require_between("Class levels", levels, 1, MAX_CLASS_LEVELS)
    if nonassociated and not hit_dice:
        raise Refusal("Levels are nonassociated only up to the racial hit dice, so give hit_dice of 1 or more.")
    if base is None:
        if hit_dice:
            raise Refusal("A creature with racial hit dice has a CR of its own. Give that as base_cr.")
        return _from_class_levels(levels, npc)
    if hit_dice == 0:
        raise Refusal("With no racial hit dice, CR comes from class levels alone. Leave out base_cr or hit_dice.")
    added, working = _increase(levels, npc, halved_up_to=hit_dice if hit_dice and nonassociated else 0)
    if base < 1 <= added:
        return Rating(Fraction(added), [*working, f"Base CR {base} + {added}, rounded down = {added}"])
    return Rating(base + added, [*working, f"Base CR {base} + {added} = {base + added}"])


def _from_class_levels(levels: int, npc: bool) -> Rating:
    if not npc:
        return Rating(Fraction(levels), [f"No racial hit dice, so the CR is the class level: {levels}"])
    if levels == 1:
        return Rating(Fraction(1, 2), ["No racial hit dice, and a single NPC level: 1/2"])
    return Rating(
        Fraction(levels - 1), ["No racial hit dice", f"NPC levels count one less: {levels} − 1 = {levels - 1}"]
    )


def _increase(levels: int, npc: bool, halved_up_to: int) -> tuple[int, list[str]]:
    working = []
    if npc:
        working.append(f"NPC levels count one less: {levels} − 1 = {levels - 1}")
        levels -= 1
    halved = min(levels, halved_up_to)
    full = levels - halved
    if halved:
        working.append(f"Nonassociated: {halved} ÷ 2 → +{halved // 2}")
    if full:
        which = f"Levels past {halved} HD" if halved else "Class levels"
        working.append(f"{which} count in full: +{full}")
    added = halved // 2 + full
    if npc and not added:
        return 1, [*working, "An NPC class always adds at least 1"]
    return added, working
