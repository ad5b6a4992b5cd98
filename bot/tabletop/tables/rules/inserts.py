"""The dice and the other tables that a row's text holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.dice import DiceError
from bot.dice.request import parse
from bot.dice.scanner import clean

_BARE_DICE = r"""
    (?<![\w.$/])(?:[1-9][0-9]{0,3}[dD]|(?<!\b[Aa]\ )(?<!\b[Tt]he\ )d)[1-9][0-9]{0,5}  # "a d20" is a thing, not a roll
    (?:k[hl][0-9]{1,2})?
    (?:(?:\ ?\+\ ?|[-−–])[0-9]{1,6}(?:d[1-9][0-9]{0,5})?(?!\w))*
    (?:\ ?[x×*]\ ?[0-9]{1,6}(?:,[0-9]{3})*)?
    (?!\w)
"""
_INSERT = re.compile(
    rf"""
    \\(?P<escaped>\[+|{_BARE_DICE})
    | \[\[(?P<double>[^\[\]]{{1,100}})\]\]
    | \[(?P<single>[^\[\]]{{1,100}})\](?!\(http)
    | (?P<average>[0-9]\ \({_BARE_DICE}\))  # "7 (2d6)", as stat blocks print it
    | (?P<bare>{_BARE_DICE})
    """,
    re.VERBOSE,
)
_REPEATED = re.compile(r"([0-9]{1,3}|[0-9]{0,2}d[0-9]{1,3}(?:[-+][0-9]{1,2})?) ?[x×] (\D.*)")
_STARTS_AS_DICE = re.compile(r"[(0-9]*[dD][0-9%]")


class Dice(NamedTuple):
    written: str
    expression: str
    bare: bool
    """It stands in the text without brackets."""


class Reference(NamedTuple):
    written: str
    name: str
    times: str = "1"
    """A number, or dice."""


def pieces(text: str) -> Iterator[str | Dice | Reference]:
    """Raises `DiceError` for brackets that hold faulty dice."""
    done = 0
    for found in _INSERT.finditer(text):
        yield text[done : found.start()]
        done = found.end()
        if found["bare"]:
            expression = re.sub("[−–]", "-", re.sub("[x×]", "*", found[0].replace(",", "")))
            yield Dice(found[0], expression, bare=True)
        elif inside := found["double"] or found["single"]:
            yield _bracketed(found[0], inside.strip())
        else:
            yield found["escaped"] or found[0]
    yield text[done:]


def _bracketed(written: str, inside: str) -> str | Dice | Reference:
    if repeated := _REPEATED.fullmatch(inside):
        return Reference(written, repeated[2], repeated[1])
    if _STARTS_AS_DICE.match(inside) and _is_one_roll(inside):
        return Dice(written, inside, bare=False)
    return Reference(written, inside) if inside else written


def _is_one_roll(text: str) -> bool:
    """Dice with words after them, such as "d20 trinkets", are a table's name."""
    try:
        first, *others = parse(clean(text))
    except DiceError:
        if re.search(r" [^\W\d]{2}", text):
            return False
        raise
    return not (others or first.comment)
