"""A table's text taken apart into rows, before their numbers are understood."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from bot.tabletop.tables.rules.numbers import is_range, span_in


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
    """One range settles it. Single numbers must mostly count upwards, so that a gap in them is still a gap."""
    if any(map(is_range, numbers)):
        return True
    faces = [span.low for number in numbers if "%" not in number and (span := span_in(number))]
    steps = [after - before for before, after in pairwise(faces)]
    return 2 * len(faces) > len(numbers) and 2 * steps.count(1) >= max(len(steps), 1)
