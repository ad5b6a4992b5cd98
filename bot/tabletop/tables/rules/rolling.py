"""Rolling on a table, and on the dice and other tables that its rows name."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.dice import DiceError, roll
from bot.dice.request import parse
from bot.dice.scanner import clean
from bot.tabletop.rules.rolls import Rng, limited
from bot.tabletop.tables.rules.table import Rollable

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

# Limits for one result. An insert that would exceed one stays as it was written.
MAX_DEPTH = 10
MAX_INSERTS = 100
MAX_DICE = 1_000
MAX_RESULT_LENGTH = 3_000

TableFinder = Callable[[Rollable, str], Rollable | None]
"""Given a table and a name in one of its rows, finds the table that is meant."""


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


class Result(NamedTuple):
    dice: str
    text: str
    unfinished: bool
    """Some of its dice or tables were left unrolled."""


def roll_on(table: Rollable, rng: Rng, find_table: TableFinder = lambda source, name: None) -> Result:
    dice, text = table.draw(rng)
    expansion = _Expansion(rng, find_table)
    return Result(dice, expansion.expand(table, text, depth=1), expansion.unfinished)


class _Expansion:
    def __init__(self, rng: Rng, find_table: TableFinder) -> None:
        self._rng = rng
        self._find_table = find_table
        self._die = limited(rng, MAX_DICE)
        self._inserts = self._characters = 0
        self.unfinished = False

    def expand(self, source: Rollable, text: str, depth: int) -> str:
        self._characters += len(text)
        output = ""
        for piece in pieces(text):
            if isinstance(piece, Dice):
                output += self._dice_text(piece, in_parentheses=output.endswith("("))
            elif isinstance(piece, Reference):
                output += self._table_text(source, piece, depth)
            else:
                output += piece
        return output

    def _dice_text(self, dice: Dice, *, in_parentheses: bool) -> str:
        total = self._total(dice.expression)
        if total is None:
            return dice.written
        if not dice.bare:
            return str(total)
        # Show the dice too, since "1d6 damage a round" may not have been meant as a roll.
        return f"{dice.written} = {total}" if in_parentheses else f"{total} ({dice.written})"

    def _table_text(self, source: Rollable, reference: Reference, depth: int) -> str:
        table = self._find_table(source, reference.name)
        if table is None:
            return reference.written
        times = int(reference.times) if reference.times.isdigit() else self._total(reference.times)
        if times is None:
            return reference.written
        results: list[str] = []
        while len(results) < times and self._count_insert(depth):
            results.append(self.expand(table, table.draw(self._rng).text, depth + 1))
        if len(results) < times:
            left = times - len(results)
            results.append(f"[{left}x {reference.name}]" if left > 1 else f"[{reference.name}]")
        return ", ".join(results) or "nothing"

    def _total(self, expression: str) -> int | None:
        if not self._count_insert():
            return None
        try:
            return sum(result.total for result in roll(expression, self._die))
        except DiceError:
            self.unfinished = True
            return None

    def _count_insert(self, depth: int = 0) -> bool:
        """Returns whether the limits allow it."""
        self._inserts += 1
        within = depth < MAX_DEPTH and self._inserts <= MAX_INSERTS and self._characters < MAX_RESULT_LENGTH
        self.unfinished |= not within
        return within
