"""The outcome of one roll."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.dice.display import describe
from bot.dice.pool import Die, Member
from bot.dice.spelling import Speller
from bot.dice.syntax import Roll


@dataclass(slots=True, eq=False)
class Result:
    total: int
    # Every die, in the order drawn.
    dice: tuple[Die, ...]
    # Repeats share one `Roll`.
    roll: Roll = field(repr=False)
    # What each `Dice` and `Set` node of the tree rolled, by the node's `at`.
    pools: Mapping[int, Sequence[Die]] = field(repr=False)
    sets: Mapping[int, Sequence[Member]] = field(repr=False)

    @property
    def comment(self) -> str:
        return self.roll.comment

    @property
    def hints(self) -> tuple[str, ...]:
        return self.roll.hints

    @property
    def expression(self) -> str:
        """The expression as it was understood, tags included."""
        return Speller().spell(self.roll.tree)

    def __str__(self) -> str:
        return describe(self)
