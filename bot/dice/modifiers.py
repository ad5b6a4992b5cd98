"""Parses what may follow dice or a set: keeps, drops, rerolls, explosions, clamps and counts."""

import re

from bot.dice import hints
from bot.dice.errors import DiceError
from bot.dice.limits import MAX_MODIFIERS, NUMBER_TOO_LARGE, TOO_LARGE
from bot.dice.scanner import FUNCTION, LETTER, Scanner
from bot.dice.syntax import ByFace, ByRank, Clamp, Count, Drop, Explode, Explosion, Keep, Modifier, Rank, Reroll

_RANKS = {
    **dict.fromkeys(("k", "kh", "dh", "ph"), Rank.HIGHEST),
    **dict.fromkeys(("d", "kl", "dl", "pl"), Rank.LOWEST),
    "km": Rank.MIDDLE,
}
_EXPLOSIONS = {style.value: style for style in Explosion} | dict.fromkeys(("e", "x", "ie"), Explosion.REPEATING)
_REROLLS_ONCE = {"r": True, "ro": True, "rr": False, "ir": False}
_CLAMPS_MINIMUM = {"mi": True, "min": True, "ma": False, "max": False}
_COUNTS_FAILURE = {"t": False, "tl": False, "cs": False, "f": True}

# What a number with no sign before it means, where that is not "exactly".
_IMPLIED_COMPARISON = {"ie": ">=", "t": ">=", "ir": "<=", "tl": "<=", "f": "<="}
_COMPARISON_SIGNS = {"=": "==", "≤": "<=", "≥": ">="}
_TAKES_NO_SIGN = {*_RANKS, *_CLAMPS_MINIMUM, "tl"} - {"k", "d"}

_NAMES = {"p", *_RANKS, *_EXPLOSIONS, *_REROLLS_ONCE, *_CLAMPS_MINIMUM, *_COUNTS_FAILURE}
MODIFIER_NAME = "|".join(sorted(filter(str.isalpha, _NAMES), key=lambda name: (-len(name), name)))

_MODIFIER = re.compile(
    rf"""
    (?!\ ++!\ )                                  # a ! between spaces starts a comment
    \ *+
    (?!d\ *+[%(])                                # d% and d(6) are dice, not drops
    (?P<name>
        !p(?=(?:{MODIFIER_NAME}|[hl])?(?!{LETTER}))
      | !!?(?!=)                                 # != always compares
      | (?:{MODIFIER_NAME})
        (?=(?:k[hlm]|d[hl]|cs)?(?!{LETTER}))     # not the start of a word, though xkh3 is two modifiers
        (?!['’.]{LETTER}|-(?!d[0-9%f(]|(?:{FUNCTION})\ *\(){LETTER})  # nor of x-ray
    )
    """,
    re.VERBOSE,
)
# After a space, 2d6 and 2nd are not a modifier's number.
_DIGITS = r"(?P<number>(?(gap){sign}[0-9]++(?!d[0-9%f(]|(?:st|nd|rd|th)\b)|{sign}[0-9]++))"
_NUMBER = re.compile(r"(?P<gap> ++)?" + _DIGITS.format(sign=""))
_SIGNED_NUMBER = re.compile(r" *+(?P<sign>[<>]=?|[=≤≥])(?P<gap> ++)?" + _DIGITS.format(sign="-?"))
_SIGN = re.compile(r" *+(?:[<>≤≥](?![@#:]|[at]:)|=(?!=))")


def parse_modifiers(scanner: Scanner, notes: list[str]) -> tuple[Modifier, ...]:
    """Reads the modifiers at the cursor, adding any hints about them to `notes`."""
    modifiers: list[Modifier] = []
    written = 0
    while found := scanner.take(_MODIFIER):
        name, at = found["name"], found.start("name")
        comparison, number = _argument(scanner, name)
        modifier = _build(name, comparison, number, at)
        if modifier is None:
            if at == found.start():
                raise DiceError(f"The modifier {name} needs a number, so write something like {name}2.", at)
            scanner.at = found.start()  # It is a word, as in "1d6 max damage".
            break
        written += 1
        if written > MAX_MODIFIERS:
            raise DiceError(f"One term takes at most {MAX_MODIFIERS} modifiers, so use fewer.", at)
        if name == "x" and comparison is None and number is not None:
            notes.append(hints.multiply_not_explode(number))
        if modifiers and (merged := _merge(modifiers[-1], modifier)):
            modifiers[-1] = merged
        else:
            modifiers.append(modifier)
    return tuple(modifiers)


def _argument(scanner: Scanner, name: str) -> tuple[str | None, int | None]:
    """The comparison and the number after a modifier's name, each None if it is not there."""
    if found := scanner.peek(_NUMBER):
        if found["gap"] and name[0] == "!":  # In "2d6! 3 goblins" the 3 counts goblins.
            return None, None
        comparison = None
    elif name not in _TAKES_NO_SIGN and scanner.peek(_SIGN):
        found = scanner.peek(_SIGNED_NUMBER)
        if found is None:
            raise DiceError(
                "A modifier compares each die with a whole number, so give one, "
                "or put the dice in parentheses to compare their total.",
                scanner.next_place(),
            )
        comparison = _COMPARISON_SIGNS.get(found["sign"], found["sign"])
    else:
        return None, None
    number = int(found["number"])
    if abs(number) >= TOO_LARGE:
        raise DiceError(NUMBER_TOO_LARGE, found.start("number"))
    scanner.at = found.end()
    return comparison, number


def _build(name: str, comparison: str | None, number: int | None, at: int) -> Modifier | None:
    """The modifier that a name stands for, or None if it lacks a number that it needs."""
    if name in _RANKS and comparison is None:
        by_rank = ByRank(_RANKS[name], 1 if number is None else number)
        return Keep((by_rank,)) if name[0] == "k" else Drop(by_rank, at)
    if number is None:
        return Explode(_EXPLOSIONS[name], None, at) if name in _EXPLOSIONS else None
    if name in _CLAMPS_MINIMUM:
        return Clamp(number, _CLAMPS_MINIMUM[name])
    by_face = ByFace(comparison or _IMPLIED_COMPARISON.get(name, "=="), number)
    if name in _EXPLOSIONS:
        return Explode(_EXPLOSIONS[name], by_face, at)
    if name in _REROLLS_ONCE:
        return Reroll((by_face,), _REROLLS_ONCE[name], at)
    if name in _COUNTS_FAILURE:
        return Count(by_face, _COUNTS_FAILURE[name])
    return Keep((by_face,)) if name == "k" else Drop(by_face, at)


def _merge(first: Modifier, second: Modifier) -> Modifier | None:
    if isinstance(first, Keep) and isinstance(second, Keep):
        return Keep(first.selectors + second.selectors)
    if isinstance(first, Reroll) and isinstance(second, Reroll) and not (first.once or second.once):
        return Reroll(first.selectors + second.selectors, False, first.at)
    return None
