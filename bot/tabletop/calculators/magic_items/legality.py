"""What the rules forbid, and what they leave to the DM."""

from itertools import combinations

from bot.core.errors import Refusal
from bot.tabletop.calculators.magic_items.item import Ability, End, Gear, GearType, Item

MAX_ENHANCEMENT = 5
MAX_BONUS = 10
ORDINALS = ("first", "second")
_PLURALS = {GearType.WEAPON: "weapons", GearType.ARMOUR: "armour", GearType.SHIELD: "shields"}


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
