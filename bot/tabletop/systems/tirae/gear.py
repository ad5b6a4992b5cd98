"""Carrying, holding and wearing things."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from bot.core.errors import Refusal
from bot.tabletop.rules.career import MAX_GEAR, Belongings
from bot.tabletop.rules.profile import Reach
from bot.tabletop.systems.tirae.armoury import ARMOUR, SHIELD, WEAPONS, Heft


class Slot(StrEnum):
    WEAPON = "weapon"
    OFF_HAND = "off_hand"
    ARMOUR = "armour"


def in_slot(held: Belongings, slot: Slot) -> str:
    return {Slot.WEAPON: held.weapon, Slot.OFF_HAND: held.off_hand, Slot.ARMOUR: held.armour}[slot]


def suited(items: Sequence[str], slot: Slot) -> list[str]:
    one_handed = [
        name for name, one in WEAPONS.items() if not _needs_both_hands(name) and one.reach is not Reach.MISSILE
    ]
    allowed = {Slot.WEAPON: [*WEAPONS], Slot.OFF_HAND: [SHIELD, *one_handed], Slot.ARMOUR: [*ARMOUR]}[slot]
    return [item for item in dict.fromkeys(items) if item in allowed]


def kitted_out(pack: Sequence[str]) -> Belongings:
    """With the best of it in use. Anyone is skilled with the weapons that they start with."""
    weapons = suited(pack, Slot.WEAPON)
    weapon = max(weapons, key=lambda name: (WEAPONS[name].reach is not Reach.MISSILE, WEAPONS[name].heft), default="")
    spare = suited(_without(pack, weapon), Slot.OFF_HAND)
    off_hand = "" if _needs_both_hands(weapon) else max(spare, key=lambda item: item == SHIELD, default="")
    armour = max(suited(pack, Slot.ARMOUR), key=lambda name: ARMOUR[name], default="")
    skilled = tuple(name for name in weapons if not WEAPONS[name].simple)
    return Belongings(tuple(pack), weapon, off_hand, armour, skilled)


def readied(held: Belongings, slot: Slot, item: str) -> Belongings:
    """An empty `item` clears the slot. What the other hand can no longer hold goes back in the pack."""
    if item and item not in suited(held.pack, slot):
        raise Refusal(f"You carry no {item} that could go there.")
    if slot is Slot.ARMOUR:
        return replace(held, armour=item)
    weapon, off_hand = (item, held.off_hand) if slot is Slot.WEAPON else (held.weapon, item)
    if off_hand and (_needs_both_hands(weapon) or off_hand not in _without(held.pack, weapon)):
        weapon, off_hand = (weapon, "") if slot is Slot.WEAPON else ("", off_hand)
    return replace(held, weapon=weapon, off_hand=off_hand)


def added(held: Belongings, item: str) -> Belongings:
    if len(held.pack) >= MAX_GEAR:
        raise Refusal(f"You carry {MAX_GEAR} things, which is the limit. Drop one first.")
    return replace(held, pack=(*held.pack, item))


def dropped(held: Belongings, item: str) -> Belongings:
    """A spare goes before one that is in use."""
    pack = _without(held.pack, item)
    weapon = held.weapon if held.weapon in pack else ""
    off_hand = held.off_hand if held.off_hand in _without(pack, weapon) else ""
    return Belongings(pack, weapon, off_hand, held.armour if held.armour in pack else "", held.skilled)


def with_skill(held: Belongings, weapon: str, *, skilled: bool) -> Belongings:
    others = _without(held.skilled, weapon)
    return replace(held, skilled=(*others, weapon) if skilled else others)


def _needs_both_hands(weapon: str) -> bool:
    return weapon in WEAPONS and WEAPONS[weapon].heft is Heft.TWO_HANDED


def _without(items: Sequence[str], item: str) -> tuple[str, ...]:
    rest = list(items)
    if item in rest:
        rest.remove(item)
    return tuple(rest)
