"""The cost of an item before it is enchanted."""

from decimal import Decimal
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.calculators.magic_items.item import Gear, GearType, Item, Material, Size

_MASTERWORK = {"ammunition": 6, "double": 600, "weapon": 300, "armour": 150, "shield": 150}
_ADAMANTINE = {"ammunition": 60, "weapon": 3000, "light armour": 5000, "medium armour": 10000, "heavy armour": 15000}
_MITHRAL = {"shield": 1000, "light armour": 1000, "medium armour": 4000, "heavy armour": 9000}
_SILVER = {"ammunition": 2, "light weapon": 20, "one-handed weapon": 90, "two-handed weapon": 180}
_PER_POUND = {Material.MITHRAL: 500, Material.DARKWOOD: 10}
_WEIGHT_BY_SIZE = {Size.SMALL: Decimal("0.5"), Size.MEDIUM: Decimal(1), Size.LARGE: Decimal(2)}
_MASTERWORK_INCLUDED = {Material.ADAMANTINE, Material.MITHRAL}
_MASTERWORK_ADDED = {Material.DARKWOOD, Material.DRAGONHIDE}


class Cost(NamedTuple):
    label: str
    gold: Decimal


class _Use(NamedTuple):
    kinds: set[GearType]
    traits: set[str]
    rule: str


_ANY_METAL = {"metal", "part-metal"}
_METAL_WEAPONS = _Use({GearType.WEAPON}, _ANY_METAL, "weapons with a metal head or blade")
_USES = {
    Material.ADAMANTINE: _Use({GearType.WEAPON, GearType.ARMOUR}, _ANY_METAL, "metal armour and metal-headed weapons"),
    Material.COLD_IRON: _METAL_WEAPONS,
    Material.SILVER: _METAL_WEAPONS,
    Material.STEEL: _Use(set(GearType), _ANY_METAL, "items with metal parts"),
    Material.MITHRAL: _Use(set(GearType), {"metal"}, "items that are mostly metal"),
    Material.DARKWOOD: _Use(set(GearType), {"wooden"}, "items that are mostly wood"),
    Material.DRAGONHIDE: _Use(
        {GearType.ARMOUR, GearType.SHIELD},
        {"hide"},
        "hide armour, banded mail, breastplates, half-plate, full plate, and light or heavy shields",
    ),
}


def costs(item: Item) -> list[Cost]:
    """The plain item, its masterwork and its materials. Each end of a double weapon bears half of the last two."""
    gear = item.gear
    plain = gear.gold * (2 if item.size is Size.LARGE else 1)
    parts = {"": plain}
    if item.strength:
        # A point of Strength costs as much as the Medium bow does: 100 gp for a longbow, 75 for a shortbow.
        parts[f"+{item.strength} Str"] = gear.gold * item.strength
    for material in (end.material for end in item.ends):
        shares = {}
        is_masterwork = item.masterwork or item.is_magic or material in _MASTERWORK_ADDED
        if is_masterwork and material not in _MASTERWORK_INCLUDED:
            shares["masterwork"] = _look_up(_MASTERWORK, gear) or Decimal(0)
        if material and (extra := _surcharge(material, item, plain)):
            shares[material.value] = extra
        for label, gold in shares.items():
            parts[label] = parts.get(label, 0) + gold / len(item.ends)
    return [Cost(label or gear.name, gold * item.count) for label, gold in parts.items()]


def _surcharge(material: Material, item: Item, plain: Decimal) -> Decimal:
    gear, use = item.gear, _USES[material]
    if gear.kind not in use.kinds or gear.traits.isdisjoint(use.traits):
        raise Refusal(f"The rules price {material} only for {use.rule}, so not for the {gear.name}.")
    match material:
        case Material.STEEL:
            return Decimal(0)
        case Material.COLD_IRON:
            return plain
        case Material.DRAGONHIDE:
            return plain + _MASTERWORK[gear.kind]
        case Material.ADAMANTINE:
            return _by_class(_ADAMANTINE, material, gear)
        case Material.SILVER:
            return _by_class(_SILVER, material, gear)
        case Material.MITHRAL if gear.kind is not GearType.WEAPON:
            return _by_class(_MITHRAL, material, gear)
    if gear.pounds is None:
        raise Refusal(f"The price of {material} goes by weight. Add one in the brackets, such as 4 lb.")
    return gear.pounds * _WEIGHT_BY_SIZE[item.size] * _PER_POUND[material]


def _by_class(prices: dict[str, int], material: Material, gear: Gear) -> Decimal:
    if (gold := _look_up(prices, gear)) is None:
        classes = "light, medium or heavy" if gear.kind is GearType.ARMOUR else "light, one-handed or two-handed"
        raise Refusal(f"The price of {material} goes by the class of {gear.kind}. Add {classes} in the brackets.")
    return gold


def _look_up(prices: dict[str, int], gear: Gear) -> Decimal | None:
    """The first price all of whose words are true of the gear."""
    facts = gear.traits | {gear.kind.value}
    return next((Decimal(gold) for words, gold in prices.items() if facts.issuperset(words.split())), None)
