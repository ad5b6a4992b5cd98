"""Splits an item's description into tokens, and suggests names for unknown or unfinished words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby, pairwise, product

from bot.core.errors import Refusal
from bot.core.names import closest, similarity
from bot.tabletop.calculators.inputs import did_you_mean, quoted
from bot.tabletop.calculators.magic_items import catalogue
from bot.tabletop.calculators.magic_items.catalogue import (
    GRADES,
    Ability,
    Gear,
    GearType,
    Material,
    Meaning,
    Versions,
    key,
)

MAX_LENGTH = 300
_MAX_WORDS = 5  # In one name.
_MAX_GUESSES = 6
_FILLER_WORDS = {"a", "an", "the", "of", "and", "&", "with", "made", "from", "vs", "vs.", "against", "x", "×"}
_HOMEBREW_HINT = "If not, price it yourself, as in [katana: weapon 400 gp] or [collision: +2 CL 6]."
_STRENGTH = r"str(?:ength)?\b(?: bonus| rating)?"
_GRADE = f"(?:{'|'.join(GRADES)})"
_PIECE = re.compile(
    rf"""\[(?P<homebrew>[^\[\]]*)\]
    |(?P<strength>(?-x:{_STRENGTH} ?\+?[0-9]+|\+[0-9]+ ?{_STRENGTH}(?! ?\+)))
    |(?P<bonus>\+\ ?[0-9]+(?:\ ?/\ ?\+?[0-9]+(?!\w))?)(?![.,][0-9])
    |(?P<slash>/)
    |(?P<word>\({_GRADE}\)
        |,\ ?{_GRADE}(?=\ ?(?:[,+/]|$)|\ (?:and|of)\ )  # As the rulebook's tables have it: "shadow, greater".
        |[0-9]{{1,3}},[0-9]{{3}}\b
        |[^\s,()/+\[\]]+|[+\[\]])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)

HOMEBREW_HELP = (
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


@dataclass(frozen=True)
class Bonus:
    ends: tuple[int, ...]
    """Two for "+1/+2"."""


@dataclass(frozen=True)
class Strength:
    rating: int


@dataclass(frozen=True)
class Count:
    pieces: int
    implied: bool = False
    """By "a", or by a name in the singular."""


class Slash:
    pass


Token = Meaning | Bonus | Strength | Count | Slash


def tokenize(description: str) -> Iterator[Token]:
    if len(description) > MAX_LENGTH:
        raise Refusal(f"A description can have up to {MAX_LENGTH} characters.")
    pieces = _PIECE.finditer(" ".join(description.split()).rstrip("."))
    if re.match(r"\s*an? ", description, re.IGNORECASE):
        yield Count(1, implied=True)
    for group, run in groupby(pieces, lambda piece: piece.lastgroup or ""):
        texts = [piece[group] for piece in run]
        if group == "word":
            words = [word for word in texts if word.lower() not in _FILLER_WORDS]
            yield from _named(_wooden_if_darkwood(_materials_first(words)))
        else:
            yield from (_token(group, text) for text in texts)


def _token(group: str, text: str) -> Token:
    if group == "homebrew":
        own = _parse_homebrew(text)
        return Versions((own,)) if isinstance(own, Ability) else own
    if group == "slash":
        return Slash()
    numbers = tuple(map(int, re.findall("[0-9]+", text)))
    return Bonus(numbers) if group == "bonus" else Strength(numbers[0])


def _materials_first(words: list[str]) -> list[str]:
    """Moves a material out of the middle of a name: "heavy mithral shield" is a mithral heavy shield."""
    entries, words = catalogue.entries(), words.copy()
    for at, length in product(range(len(words)), (1, 2)):
        material = words[at + 1 : at + 1 + length]
        entry = entries.get(key("".join(material)))
        if words[at].lower() in GRADES and entry and isinstance(entry.meaning, Material) and entry.name != "steel":
            words[at : at + 1 + length] = [*material, words[at]]
    return words


def _wooden_if_darkwood(words: list[str]) -> list[str]:
    """A bare "heavy shield" is of steel, unless it is of darkwood."""
    if "darkwood" not in map(key, words):
        return words
    return [
        f"wooden {word}" if key(word) == "shield" and key(before) in GRADES else word
        for before, word in pairwise(["", *words])
    ]


def _named(words: list[str]) -> Iterator[Token]:
    """The longest name wins, so that "flaming burst" is one ability."""
    entries = catalogue.entries()
    start = 0
    while start < len(words):
        for stop in range(min(start + _MAX_WORDS, len(words)), start, -1):
            spelling = key("".join(words[start:stop]))
            if entry := entries.get(spelling):
                yield entry.meaning
                is_ammunition = isinstance(entry.meaning, Gear) and entry.meaning.is_ammunition
                if is_ammunition and entry.name.endswith("s") and not spelling.endswith("s"):
                    yield Count(1, implied=True)
                break
        else:
            if not (count := re.fullmatch("[x×]?([0-9]+)[x×]?", words[start].replace(",", ""))):
                raise _unknown(words, start)
            yield Count(int(count[1]))
            stop = start + 1
        start = stop


def _unknown(words: list[str], index: int) -> Refusal:
    word = words[index]
    if word in ("[", "]"):
        return Refusal(f"Square brackets come in pairs: {HOMEBREW_HELP}.")
    if not any(char.isalpha() for char in word):
        return Refusal(f"I cannot read {quoted(word)}. An enhancement bonus is +1 to +5.")
    phrase, guesses = _guesses(words, index)
    advice = f"{did_you_mean(guesses)} {_HOMEBREW_HINT}" if guesses else f"To price it, write {HOMEBREW_HELP}."
    return Refusal(f"I do not know {quoted(phrase)}. {advice}")


def _guesses(words: list[str], index: int) -> tuple[str, list[str]]:
    """The unknown phrase, and names to suggest: those that contain it, or else the most similar."""
    pair = " ".join(words[index : index + 2])
    if longer := _names_with(pair):
        return pair, longer
    span, near = _nearest(words, index)
    if span == words[index] and (longer := _names_with(span)):
        return span, longer
    return span, [near] if near else []


def _names_with(phrase: str) -> list[str]:
    """Those that end with it come first, so that "sword" finds the longsword."""
    names = catalogue.all_names()
    ending = [name for name in names if key(name).endswith(key(phrase))] if len(key(phrase)) > 2 else []
    holding = [name for name in names if f" {phrase.lower()} " in f" {name} "]
    return list(dict.fromkeys(ending + holding))[:_MAX_GUESSES]


def _nearest(words: list[str], index: int) -> tuple[str, str]:
    """The run of words around `index` that is most like a name, and that name."""
    entries = catalogue.entries()
    near = []
    for start, stop in product({max(index - 1, 0), index}, range(index + 1, min(index + 3, len(words)) + 1)):
        span = " ".join(words[start:stop])
        spelling = closest(key(span), entries, cutoff=75)
        # Do not suggest a name that the phrase already contains, as "kean longsword" does "longsword".
        if spelling and (stop - start == 1 or spelling not in key(span)):
            near.append((similarity(key(span), spelling), span, entries[spelling].name))
    return max(near, default=(0, words[index], ""))[1:]


def completions(typed: str) -> list[str]:
    """The description with its last words finished in each way that they can be."""
    if typed.count("[") > typed.count("]"):
        return []
    starts = [word.start() for word in re.finditer(r"[^\s,(/]+", typed)][-_MAX_WORDS:]
    if not typed or typed[-1] in " /":
        starts.append(len(typed))
    finished = []
    for start in starts:
        head, part = typed[:start], typed[start:].lower()
        finished += [head + name for name in catalogue.all_names() if key(name).startswith(key(part))]
        if not finished and start == starts[-1]:
            finished += [head + name for name in catalogue.all_names() if part in name]
    return list(dict.fromkeys(finished))


def _parse_homebrew(text: str) -> Gear | Ability:
    """An item or ability that the member prices. `text` is what stands between the square brackets."""
    parts = re.fullmatch(r"\s*([^:,\s][^:,]*?)\s*[:,](.*)", text)
    if not parts or len(parts[1]) > _MAX_NAME_LENGTH:
        raise Refusal(
            f"In brackets, give a name of up to {_MAX_NAME_LENGTH} characters, a colon and a price: {HOMEBREW_HELP}."
        )
    name = parts[1]
    numbers, words = _homebrew_details(name, parts[2].lower())
    if "ammunition" in words:
        words |= {GearType.WEAPON, "ranged"}
    if words or "pounds" in numbers:
        return _homebrew_gear(name, numbers, words)
    if not numbers.keys() & {"gold", "bonus"}:
        raise Refusal(f"“{name}” needs a price. Write {HOMEBREW_HELP}.")
    level = int(numbers["level"]) if "level" in numbers else None
    return Ability(name, frozenset(GearType), int(numbers.get("bonus", 0)), numbers.get("gold", Decimal(0)), level)


def _homebrew_details(name: str, text: str) -> tuple[dict[str, Decimal], set[str]]:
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


def _homebrew_gear(name: str, numbers: dict[str, Decimal], words: set[str]) -> Gear:
    kinds = [kind for kind in GearType if kind in words]
    if len(kinds) != 1 or "gold" not in numbers or numbers.keys() & {"bonus", "level"}:
        raise Refusal(
            f"An item is one of weapon, armour and shield, and has a price but no bonus or CL. Write {HOMEBREW_HELP}."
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
