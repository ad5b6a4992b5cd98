"""Comparing two rulesets: what changes, and which fighters could not fight under the new one."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.arena.rules.fighter import Build, kit_of
from bot.arena.rules.ruleset import Dice, Entry, Ruleset
from bot.core.toml.positions import KeyPath, format_path


class Difference(NamedTuple):
    key: str
    change: str


def differences(old: Ruleset, new: Ruleset) -> list[Difference]:
    """Comments and layout count for nothing, nor does spelling out a default."""
    return list(_compare((), old, new))


def _compare(path: KeyPath, old: Any, new: Any) -> Iterator[Difference]:
    before, after = _parts(old), _parts(new)
    if before is None or after is None:
        if old != new:
            yield Difference(format_path(path), _change(old, new))
        return
    for key in before | after:
        if key in before and key in after:
            yield from _compare((*path, key), before[key], after[key])
        elif key in after:
            yield Difference(format_path((*path, key)), f"new ({after[key].name})")
        else:
            yield Difference(format_path((*path, key)), f"removed ({before[key].name})")
    if [key for key in before if key in after] != [key for key in after if key in before]:
        yield Difference(format_path(path), "in another order")


def _parts(value: Any) -> dict[Any, Any] | None:
    """`None` for a value that is compared whole."""
    if isinstance(value, Entry | dict):
        return dict(value)
    if isinstance(value, tuple) and value and isinstance(value[0], Entry):
        return dict(enumerate(value))
    return None


def _change(old: Any, new: Any) -> str:
    if type(old) is tuple and all(isinstance(word, str) for word in old + new):
        moves = {"adds": Counter(new) - Counter(old), "drops": Counter(old) - Counter(new)}
        told = [f"{verb} {', '.join(words.elements())}" for verb, words in moves.items() if words]
        return "; ".join(told) or "in another order"
    return f"{_shown(old)} → {_shown(new)}"


def _shown(value: Any) -> str:
    match value:
        case None:
            return "none"
        case bool():
            return str(value).lower()
        case Entry():
            return ", ".join(f"{key} {part}" for key, part in value)
        case tuple() if not isinstance(value, Dice):
            return ", ".join(map(str, value))
    return str(value)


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
