"""Putting the terms of a description together as an item."""

from collections.abc import Sequence
from typing import TypeVar

from bot.core.errors import Refusal
from bot.tabletop.calculators.magic_items.catalogue import Quality, Versions
from bot.tabletop.calculators.magic_items.homebrew import HOW
from bot.tabletop.calculators.magic_items.item import BATCH, End, Gear, Item, Material, Size
from bot.tabletop.calculators.magic_items.limits import MAX_ENHANCEMENT
from bot.tabletop.calculators.magic_items.words import Bonus, Count, Slash, Strength, Term, terms

T = TypeVar("T")

MAX_PIECES = 1000
MAX_STRENGTH = 20
TWO_ENDS = "+1 flaming/+2 frost two-bladed sword"


def read(description: str) -> Item:
    """The item described, whether or not the rules allow it."""
    said = list(terms(description))
    gear = _gear(said)
    if (bonuses := _all(Bonus, said)) and not any(any(bonus.ends) for bonus in bonuses):
        raise Refusal(f"An enhancement bonus is +1 to +{MAX_ENHANCEMENT}. For an item with no magic, leave it out.")
    return Item(
        gear,
        _two_ends(gear, said) if gear.is_double else (_only_end(gear, said),),
        size=_one(Size, said, "size") or Size.MEDIUM,
        count=_count(gear, said),
        strength=_strength(gear, said),
        masterwork=Quality.MASTERWORK in said,
    )


def _all(sort: type[T], said: Sequence[Term]) -> list[T]:
    return [term for term in said if isinstance(term, sort)]


def _one(sort: type[T], said: Sequence[Term], noun: str) -> T | None:
    found = _all(sort, said)
    if len(found) > 1:
        raise Refusal(f"Give one {noun}, not {len(found)}.")
    return found[0] if found else None


def _gear(said: list[Term]) -> Gear:
    found = _all(Gear, said)
    if not found:
        raise Refusal(f"Name a weapon, armour or shield, as in +2 keen longsword. To price your own, write {HOW}.")
    if len(found) > 1:
        raise Refusal(f"I price one item at a time, and that names both {found[0].name} and {found[1].name}.")
    return found[0]


def _count(gear: Gear, said: list[Term]) -> int:
    counts = _all(Count, said)
    count = _one(Count, [count for count in counts if not count.implied], "number of pieces")
    if count is None:
        return BATCH if gear.is_ammunition and not counts else 1
    if not gear.is_ammunition:
        raise Refusal("Only ammunition is priced by the piece. An enhancement bonus needs its sign, as in +2.")
    if not 1 <= count.pieces <= MAX_PIECES:
        raise Refusal(f"I price 1 to {MAX_PIECES:,} pieces of ammunition.")
    return count.pieces


def _strength(gear: Gear, said: list[Term]) -> int:
    strength = _one(Strength, said, "Strength rating")
    if strength is None:
        return 0
    if "composite" not in gear.traits:
        raise Refusal("Only a composite bow has a Strength rating.")
    if strength.rating > MAX_STRENGTH:
        raise Refusal(f"I price Strength ratings up to +{MAX_STRENGTH}.")
    return strength.rating


def _only_end(gear: Gear, said: list[Term]) -> End:
    bonuses = _all(Bonus, said)
    if _all(Slash, said) or any(len(bonus.ends) > 1 for bonus in bonuses):
        raise Refusal(f"A slash parts the ends of a double weapon, which the {gear.name} is not.")
    if len(bonuses) > 1 and "composite" in gear.traits:
        raise Refusal(f"Give one enhancement bonus, and name a Strength rating: +1 {gear.name} (+3 Str).")
    return _end(gear, said, _enhancement(said), _one(Material, said, "material"))


def _two_ends(gear: Gear, said: list[Term]) -> tuple[End, End]:
    slashes = _all(Slash, said)
    if len(slashes) > 1:
        raise Refusal(f"Describe one end, then a slash, then the other: {TWO_ENDS}.")
    paired = any(len(bonus.ends) > 1 for bonus in _all(Bonus, said))
    if slashes:
        cut = said.index(slashes[0])
        sides = said[:cut], said[cut:]
    else:
        sides = said, said if paired else []
    pair = _one(Bonus, said, "pair of enhancement bonuses") if paired else None
    bonuses = pair.ends if pair else [_enhancement(side) for side in sides]
    first, second = (_one(Material, side, "material for each end") for side in sides)
    return _end(gear, sides[0], bonuses[0], first or second), _end(gear, sides[1], bonuses[1], second or first)


def _enhancement(said: list[Term]) -> int:
    bonus = _one(Bonus, said, "enhancement bonus")
    return bonus.ends[0] if bonus else 0


def _end(gear: Gear, said: list[Term], enhancement: int, material: Material | None) -> End:
    return End(enhancement, tuple(versions.on(gear.kind) for versions in _all(Versions, said)), material)
