"""What an item sells for and takes to make, and what the rules forbid."""

import math
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.calculators.magic_items.catalogue import (
    AMMUNITION_BATCH,
    Ability,
    End,
    Gear,
    GearType,
    Item,
    Material,
    Size,
)

_MASTERWORK = {"ammunition": 6, "double": 600, "weapon": 300, "armour": 150, "shield": 150}
_ADAMANTINE = {"ammunition": 60, "weapon": 3000, "light armour": 5000, "medium armour": 10000, "heavy armour": 15000}
_MITHRAL = {"shield": 1000, "light armour": 1000, "medium armour": 4000, "heavy armour": 9000}
_SILVER = {"ammunition": 2, "light weapon": 20, "one-handed weapon": 90, "two-handed weapon": 180}
_PER_POUND = {Material.MITHRAL: 500, Material.DARKWOOD: 10}
_WEIGHT_BY_SIZE = {Size.SMALL: Decimal("0.5"), Size.MEDIUM: Decimal(1), Size.LARGE: Decimal(2)}
_MASTERWORK_INCLUDED = {Material.ADAMANTINE, Material.MITHRAL}
_MASTERWORK_ADDED = {Material.DARKWOOD, Material.DRAGONHIDE}

RATES = {GearType.WEAPON: 2000, GearType.ARMOUR: 1000, GearType.SHIELD: 1000}
COLD_IRON_MAGIC = Decimal(2000)
GOLD_PER_XP = 25
LEVELS_PER_PLUS = 3

MAX_ENHANCEMENT = 5
MAX_BONUS = 10
ORDINALS = ("first", "second")
_PLURALS = {GearType.WEAPON: "weapons", GearType.ARMOUR: "armour", GearType.SHIELD: "shields"}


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
    """The first price whose key has only words among the gear's traits and type."""
    facts = gear.traits | {gear.kind.value}
    return next((Decimal(gold) for words, gold in prices.items() if facts.issuperset(words.split())), None)


@dataclass(frozen=True)
class Enchantment:
    """The magic of one end."""

    end: End
    rate: int

    @property
    def bonus_gold(self) -> int:
        return self.end.bonus**2 * self.rate

    @property
    def extras(self) -> list[Cost]:
        extras = [Cost(ability.name, ability.gold) for ability in self.end.abilities if ability.gold]
        if self.end.enhancement and self.end.material is Material.COLD_IRON:
            extras.append(Cost("enchanting cold iron", COLD_IRON_MAGIC))
        return extras

    @property
    def gold(self) -> Decimal:
        return sum((extra.gold for extra in self.extras), Decimal(self.bonus_gold))


@dataclass(frozen=True)
class Price:
    item: Item
    item_costs: list[Cost]
    enchantments: list[Enchantment]

    @property
    def item_gold(self) -> Decimal:
        return sum((cost.gold for cost in self.item_costs), Decimal(0))

    @property
    def base(self) -> Decimal:
        whole = sum((enchantment.gold for enchantment in self.enchantments), Decimal(0))
        return whole * self.item.count / AMMUNITION_BATCH if self.item.gear.is_ammunition else whole

    @property
    def market(self) -> Decimal:
        return self.base + self.item_gold

    @property
    def creation_cost(self) -> Decimal:
        return self.base / 2 + self.item_gold

    @property
    def xp(self) -> int:
        return math.ceil(self.base / GOLD_PER_XP)

    @property
    def levels(self) -> list[tuple[str, int]]:
        """Each part that requires a caster level, with that level."""
        best = max(end.enhancement for end in self.item.ends)
        abilities = dict.fromkeys(ability for end in self.item.ends for ability in end.abilities)
        asked = [(ability.name, ability.caster_level) for ability in abilities if ability.caster_level]
        return [(f"the +{best}", LEVELS_PER_PLUS * best), *asked]

    @property
    def caster_level(self) -> int:
        return max(level for _, level in self.levels)


def price(item: Item) -> Price:
    """Refuses an item that the rules forbid."""
    validate(item)
    return Price(item, costs(item), [Enchantment(end, RATES[item.gear.kind]) for end in item.ends])


def validate(item: Item) -> None:
    """Refuse magic that the item cannot hold, naming the rule."""
    gear = item.gear
    for end, damage, ordinal in zip(item.ends, gear.damage, ORDINALS, strict=False):
        holder = f"the {ordinal} end of the {gear.name}" if gear.is_double else f"the {gear.name}"
        traits = gear.traits | damage
        if any(ability.name == "throwing" for ability in end.abilities):
            traits |= {"thrown"}
        for ability in end.abilities:
            _check_fit(ability, gear, traits, holder)
        _check_repeats(end)
        _check_bonus(end, holder)


def _check_fit(ability: Ability, gear: Gear, traits: frozenset[str], holder: str) -> None:
    name = ability.name.capitalize()
    if gear.kind not in ability.fits:
        kinds = " and ".join(_PLURALS[kind] for kind in GearType if kind in ability.fits)
        raise Refusal(f"{name} goes only on {kinds}, so not on the {gear.name}.")
    if ability.needs and traits.isdisjoint(ability.needs):
        raise Refusal(f"{name} goes only on {' or '.join(ability.needs)} {_PLURALS[gear.kind]}, so not on {holder}.")


def _check_repeats(end: End) -> None:
    for one, other in combinations(end.abilities, 2):
        if one.name.lower() == other.name.lower():
            raise Refusal(f"An ability counts once, and {one.name} is there twice.")
        if one.family and one.family == other.family:
            raise Refusal(f"{one.name.capitalize()} and {other.name} are grades of one ability. Keep one of them.")


def _check_bonus(end: End, holder: str) -> None:
    if end.enhancement > MAX_ENHANCEMENT:
        raise Refusal(f"An enhancement bonus is +1 to +{MAX_ENHANCEMENT}. Anything higher takes the epic rules.")
    if end.abilities and not end.enhancement:
        raise Refusal(f"An ability needs an enhancement bonus of at least +1, and {holder} has none.")
    if end.bonus > MAX_BONUS:
        raise Refusal(
            f"Enhancement and abilities may add up to +{MAX_BONUS}, and on {holder} they come to +{end.bonus}."
        )


def warnings_for(item: Item) -> list[str]:
    """What a DM should know before trusting the price."""
    found = []
    for ability in dict.fromkeys(ability for end in item.ends for ability in end.abilities):
        if ability.listed_for and ability.listed_for not in item.gear.traits:
            found.append(f"The tables list {ability.name} for {ability.listed_for} weapons only: the DM decides.")
        if ability.caster_level is None:
            found.append(f"No CL was given for {ability.name}, so the caster level may be higher.")
    if item.is_magic and not all(end.enhancement for end in item.ends):
        found.append("Only one end is magic. For both, give two bonuses, as in +1/+1.")
    return found
