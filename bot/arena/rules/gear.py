"""Equipping, packing and using up gear. The shop decides what is allowed."""

from dataclasses import replace

from bot.arena.rules.fighter import Build, kit_of, missiles_left, refills_free
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Combatant


def fit_to_rules(rules: Ruleset, build: Build) -> Build:
    """Adapts a saved build to rules that may have changed since.

    The kit is replaced by the current one, unknown gear is dropped, and items over the limit are unpacked.
    """
    kit_melee, kit_missile = kit = kit_of(rules, build)
    weapons = {key: rules.weapons[key] for key in kit + build.bought if key in rules.weapons}
    melee = build.melee if build.melee in weapons and not weapons[build.melee].missiles else kit_melee
    missile = build.missile if build.missile in weapons and weapons[build.missile].missiles else kit_missile
    packed, spares, gifts = (
        tuple(key for key in keys if key in rules.specs) for keys in (build.specs, build.spares, build.gifts)
    )
    return replace(
        build,
        melee=melee,
        missile=missile,
        stowed=tuple(key for key in weapons if key not in (melee, missile)),
        bought=tuple(key for key in build.bought if key in weapons),
        fired=tuple((key, number) for key, number in build.fired if key in weapons),
        specs=packed[: rules.limits.packed_specs],
        spares=packed[rules.limits.packed_specs :] + spares,
        gifts=gifts,
    )


def equip(rules: Ruleset, build: Build, weapon: str) -> Build:
    """The weapon that it replaces is stowed."""
    melee, missile = (build.melee, weapon) if rules.weapons[weapon].missiles else (weapon, build.missile)
    stowed = tuple(key for key in build.weapons_owned if key not in (melee, missile))
    return replace(build, melee=melee, missile=missile, stowed=stowed)


def take_weapon(rules: Ruleset, build: Build, weapon: str) -> Build:
    return equip(rules, replace(build, bought=(*build.bought, weapon)), weapon)


def give_up_weapon(rules: Ruleset, build: Build, weapon: str) -> Build:
    for equipped, kit in zip((build.melee, build.missile), kit_of(rules, build), strict=True):
        if equipped == weapon:
            build = equip(rules, build, kit)
    build = replace(build, stowed=without_one(build.stowed, weapon), bought=without_one(build.bought, weapon))
    return _with_fired(build, weapon, 0)


def missiles_missing(rules: Ruleset, build: Build, weapon: str) -> int:
    return (rules.weapons[weapon].missiles or 0) - missiles_left(rules, build, weapon)


def restock(rules: Ruleset, build: Build, weapon: str, missiles: int) -> Build:
    return _with_fired(build, weapon, missiles_missing(rules, build, weapon) - missiles)


def has_room(rules: Ruleset, build: Build) -> bool:
    return len(build.specs) < rules.limits.packed_specs


def take_item(rules: Ruleset, build: Build, item: str) -> Build:
    build = replace(build, spares=(*build.spares, item))
    return pack(build, item) if has_room(rules, build) else build


def give_up_item(build: Build, item: str) -> Build:
    """Removes a spare before a packed one, so that the pack stays full."""
    if item in build.spares:
        return replace(build, spares=without_one(build.spares, item))
    return replace(build, specs=without_one(build.specs, item))


def use_up(build: Build, item: str) -> Build:
    """If one came with the class, that is the one used up."""
    return replace(give_up_item(build, item), gifts=without_one(build.gifts, item))


def pack(build: Build, item: str) -> Build:
    return replace(build, specs=(*build.specs, item), spares=without_one(build.spares, item))


def unpack(build: Build, item: str) -> Build:
    return replace(build, specs=without_one(build.specs, item), spares=(*build.spares, item))


def after_fight(rules: Ruleset, build: Build, combatant: Combatant, points: int) -> Build:
    """After a ranked fight: removes used items and fired missiles, and adds the bonus points."""
    weapon = combatant.stats.missile
    for item in combatant.items_used:
        build = use_up(build, item)
    if not refills_free(rules, build, weapon):
        build = _with_fired(build, weapon, missiles_missing(rules, build, weapon) + combatant.spending.missiles)
    return replace(build, unspent_points=build.unspent_points + points)


def _with_fired(build: Build, weapon: str, missiles: int) -> Build:
    fired = dict(build.fired) | {weapon: missiles}
    return replace(build, fired=tuple((key, number) for key, number in fired.items() if number))


def without_one(keys: tuple[str, ...], key: str) -> tuple[str, ...]:
    if key not in keys:
        return keys
    place = keys.index(key)
    return keys[:place] + keys[place + 1 :]
