"""Rolling on a table, and on whatever its row holds."""

from collections.abc import Callable
from typing import NamedTuple

from bot.dice import DiceError, roll
from bot.tabletop.rules.rolls import Rng, limited
from bot.tabletop.tables.rules.inserts import Dice, Reference, pieces
from bot.tabletop.tables.rules.table import Rollable

# For one result. Whatever would pass one of them stays as it was written.
MAX_DEPTH = 10
MAX_INSERTS = 100
MAX_DICE = 1_000
MAX_CHARACTERS = 3_000

Shelf = Callable[[Rollable, str], Rollable | None]
"""Finds the table that a row of the given one means by a name."""


class Result(NamedTuple):
    dice: str
    text: str
    unfinished: bool
    """Some of its dice or tables were left unrolled."""


def roll_on(table: Rollable, rng: Rng, shelf: Shelf = lambda source, name: None) -> Result:
    dice, text = table.draw(rng)
    expansion = _Expansion(rng, shelf)
    return Result(dice, expansion.of(table, text, depth=1), expansion.unfinished)


class _Expansion:
    def __init__(self, rng: Rng, shelf: Shelf) -> None:
        self._rng = rng
        self._shelf = shelf
        self._die = limited(rng, MAX_DICE)
        self._inserts = self._characters = 0
        self.unfinished = False

    def of(self, source: Rollable, text: str, depth: int) -> str:
        self._characters += len(text)
        said = ""
        for piece in pieces(text):
            if isinstance(piece, Dice):
                said += self._dice_text(piece, in_parentheses=said.endswith("("))
            else:
                said += self._table_text(source, piece, depth) if isinstance(piece, Reference) else piece
        return said

    def _dice_text(self, dice: Dice, *, in_parentheses: bool) -> str:
        total = self._total(dice.expression)
        if total is None:
            return dice.written
        if not dice.bare:
            return str(total)
        # The dice stay in sight, since "1d6 damage a round" may not have been meant as a roll.
        return f"{dice.written} = {total}" if in_parentheses else f"{total} ({dice.written})"

    def _table_text(self, source: Rollable, reference: Reference, depth: int) -> str:
        table = self._shelf(source, reference.name)
        if table is None:
            return reference.written
        times = int(reference.times) if reference.times.isdigit() else self._total(reference.times)
        if times is None:
            return reference.written
        results: list[str] = []
        while len(results) < times and self._may_go_on(depth):
            results.append(self.of(table, table.draw(self._rng).text, depth + 1))
        if len(results) < times:
            left = times - len(results)
            results.append(f"[{left}x {reference.name}]" if left > 1 else f"[{reference.name}]")
        return ", ".join(results) or "nothing"

    def _total(self, expression: str) -> int | None:
        if not self._may_go_on():
            return None
        try:
            return sum(result.total for result in roll(expression, self._die))
        except DiceError:
            self.unfinished = True
            return None

    def _may_go_on(self, depth: int = 0) -> bool:
        self._inserts += 1
        within = depth < MAX_DEPTH and self._inserts <= MAX_INSERTS and self._characters < MAX_CHARACTERS
        self.unfinished |= not within
        return within
