"""A random table, whatever it was read from."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bot.tabletop.rules.rolls import Rng
from bot.tabletop.tables.rules.die import Die


class Row(NamedTuple):
    low: int
    high: int
    text: str

    @property
    def weight(self) -> int:
        return self.high - self.low + 1

    @property
    def span(self) -> str:
        return span_text(self.low, self.high)


class Draw(NamedTuple):
    dice: str
    """Such as "d20: 14"."""
    text: str


class Rollable(Protocol):
    @property
    def summary(self) -> str:
        """Such as "d20, 8 rows"."""

    def draw(self, rng: Rng) -> Draw: ...

    def legend(self) -> list[Draw]:
        """Each row, with the numbers that give it."""


@dataclass(frozen=True)
class Table:
    die: Die
    rows: tuple[Row, ...]
    """In order. Every total of the die is in exactly one."""
    weighted: bool = False
    """Its author gave weights or plain lines, and the ranges follow from them."""

    @property
    def summary(self) -> str:
        return f"{self.die}, {len(self.rows):,} {'row' if len(self.rows) == 1 else 'rows'}"

    def draw(self, rng: Rng) -> Draw:
        total = self.die.roll(rng)
        return Draw(f"{self.die}: {total}", self.rows[bisect_left(self.rows, total, key=lambda row: row.high)].text)

    def legend(self) -> list[Draw]:
        return [Draw(row.span, row.text) for row in self.rows]


def from_weights(entries: Iterable[tuple[int, str]]) -> Table:
    rows, total = [], 0
    for weight, text in entries:
        rows.append(Row(total + 1, total + weight, text))
        total += weight
    return Table(Die((total,)), tuple(rows), weighted=True)


def span_text(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}–{high}"
