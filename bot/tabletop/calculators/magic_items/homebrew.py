"""Items and abilities that the member prices, in square brackets."""

import re
from decimal import Decimal

from bot.core.errors import Refusal
from bot.core.names import closest
from bot.tabletop.calculators.inputs import did_you_mean, quoted
from bot.tabletop.calculators.magic_items.catalogue import key
from bot.tabletop.calculators.magic_items.item import Ability, Gear, GearType

SYNTAX_HELP = (
    "[katana: weapon 400 gp] for an item, and [collision: +2 CL 6] or [easy travel: 1,500 gp CL 5] for an ability"
)
_MAX_NAME_LENGTH = 40

_NUMBER_PATTERNS = {
    "gold": r"\+?((?:[0-9]{1,3},[0-9]{3}|[0-9]{1,6})(?:\.[0-9]{1,2})?) ?(?:gp|gold)",
    "pounds": r"([0-9]{1,3}(?:\.[0-9]{1,2})?) ?lbs?\.?",
    "level": r"(?:cl|caster level) ?([1-9][0-9]?)",
    "bonus": r"\+([1-9])(?: bonus)?",
}
_RANGES = frozenset({"melee", "ranged", "thrown"})
_DAMAGE = frozenset({"bludgeoning", "piercing", "slashing"})
_SUBSTANCES = frozenset({"metal", "wooden", "hide"})
_WEIGHTS = frozenset({"light", "medium", "heavy", "one-handed", "two-handed"})
_SHAPES = frozenset({"double", "ammunition"})
_DETAILS = _RANGES | _DAMAGE | _SUBSTANCES | _WEIGHTS | _SHAPES | frozenset(GearType)


def parse(text: str) -> Gear | Ability:
    """`text` is what stands between the brackets."""
    parts = re.fullmatch(r"\s*([^:,\s][^:,]*?)\s*[:,](.*)", text)
    if not parts or len(parts[1]) > _MAX_NAME_LENGTH:
        raise Refusal(
            f"In brackets, give a name of up to {_MAX_NAME_LENGTH} characters, a colon and a price: {SYNTAX_HELP}."
        )
    name = parts[1]
    numbers, words = _details(name, parts[2].lower())
    if "ammunition" in words:
        words |= {GearType.WEAPON, "ranged"}
    if words or "pounds" in numbers:
        return _gear(name, numbers, words)
    if not numbers.keys() & {"gold", "bonus"}:
        raise Refusal(f"“{name}” needs a price. Write {SYNTAX_HELP}.")
    level = int(numbers["level"]) if "level" in numbers else None
    return Ability(name, frozenset(GearType), int(numbers.get("bonus", 0)), numbers.get("gold", Decimal(0)), level)


def _details(name: str, text: str) -> tuple[dict[str, Decimal], set[str]]:
    numbers = {}
    for field, pattern in _NUMBER_PATTERNS.items():
        if found := re.search(rf"(?<![^\s,])(?<![0-9],(?=[0-9])){pattern}(?![^\s,])", text):
            numbers[field] = Decimal(found[1].replace(",", ""))
            text = f"{text[: found.start()]} {text[found.end() :]}"
    known = {key(word): word for word in _DETAILS}
    words = text.replace(",", " ").split()
    for word in words:
        if key(word) not in known:
            if near := closest(key(word), known, cutoff=75):
                raise Refusal(f"I cannot use {quoted(word)} for {name}. {did_you_mean([known[near]])}")
            raise Refusal(
                f"I cannot use {quoted(word)} for {name}. In brackets I take one each of a price under "
                f"1,000,000 gp, a bonus, a CL and a weight in lb, and these words: {', '.join(sorted(_DETAILS))}."
            )
    return numbers, {known[key(word)] for word in words}


def _gear(name: str, numbers: dict[str, Decimal], words: set[str]) -> Gear:
    kinds = [kind for kind in GearType if kind in words]
    if len(kinds) != 1 or "gold" not in numbers or numbers.keys() & {"bonus", "level"}:
        raise Refusal(
            f"An item is one of weapon, armour and shield, and has a price but no bonus or CL. Write {SYNTAX_HELP}."
        )
    if kinds != [GearType.WEAPON] and (misplaced := words & (_RANGES | _DAMAGE | _SHAPES)):
        raise Refusal(f"Only a weapon can be {min(misplaced)}.")
    if len(words & _WEIGHTS) > 1 or words >= _SHAPES:
        raise Refusal(f"“{name}” cannot be all of these: {', '.join(sorted(words & (_WEIGHTS | _SHAPES)))}.")
    # With no range or substance given, the item counts as having them all.
    unspecified = [group for group in (_RANGES, _SUBSTANCES) if not words & group]
    if kinds == [GearType.SHIELD] and not words & _WEIGHTS:
        words.add("heavy")
    if "double" in words and not words & _WEIGHTS:
        words.add("two-handed")
    damage = frozenset(words & _DAMAGE) or _DAMAGE
    traits = frozenset(words - _DAMAGE).union(*unspecified)
    return Gear(name, kinds[0], numbers["gold"], numbers.get("pounds"), traits, (damage, damage))
