"""What the readers of every format share: a line's errors, and the rows before their numbers are read."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.tables.rules.numbers import is_range, parse_span

MAX_ROW_LENGTH = 1_500
MAX_PREAMBLE_LINES = 10
"""Titles and headers above the first row."""


class BadLine(Refusal):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(line, fault)  # Both, so that it can be pickled on its way back from a worker.

    def __str__(self) -> str:
        return "Line {}: {}".format(*self.args)


class Numbers(Enum):
    """What the numbers beside the rows are."""

    NONE = auto()
    RANGES = auto()
    WEIGHTS = auto()


class Entry(NamedTuple):
    line: int
    number: str
    text: str


class Layout(NamedTuple):
    numbers: Numbers
    entries: list[Entry]
    headings: list[tuple[int, str]]
    """The titles and headers, with their lines."""
    footers: Sequence[int] = ()
    """The lines of prose below the rows."""


def look_like_ranges(numbers: Sequence[str]) -> bool:
    """True if any is a range, or if most count up by one. A gap is then reported, and not read as weights."""
    if any(map(is_range, numbers)):
        return True
    faces = [span.low for number in numbers if "%" not in number and (span := parse_span(number))]
    steps = [after - before for before, after in pairwise(faces)]
    return 2 * len(faces) > len(numbers) and 2 * steps.count(1) >= max(len(steps), 1)
