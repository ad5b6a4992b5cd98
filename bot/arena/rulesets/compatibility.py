"""Whether a fighter who was built under one ruleset can fight under another."""

from collections.abc import Iterator

from bot.arena.rules.fighter import Build, kit_of
from bot.arena.rules.ruleset import Ruleset


def obstacles(build: Build, home: Ruleset, other: Ruleset) -> Iterator[str]:
    """What keeps a build that is sound under `home` from working under `other`."""
    if build.class_key not in other.classes:
        yield f"classes.{build.class_key} is missing"
    # The kit follows the class. Nobody can part with it, even if they bought it before it was the kit.
    kit = kit_of(home, build) if build.class_key in home.classes else ()
    for key in (key for key in build.bought if key not in kit):
        if key not in other.weapons:
            yield f"weapons.{key} is missing"
        elif key in home.weapons and _kind(home, key) != _kind(other, key):
            yield f"weapons.{key} turns from a {_kind(home, key)} weapon into a {_kind(other, key)} weapon"
    for key in dict.fromkeys(build.specs_owned):
        if key not in other.specs:
            yield f"specs.{key} is missing"
    if len(build.specs) > other.limits.packed_specs:
        yield f"limits.packed_specs is {other.limits.packed_specs}, and more items are packed"


def _kind(rules: Ruleset, weapon: str) -> str:
    return "missile" if rules.weapons[weapon].missiles else "melee"
