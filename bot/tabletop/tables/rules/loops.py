"""Tables that lead back to themselves."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import TypeVar

T = TypeVar("T")


def loop_through(start: T, targets: Callable[[T], Mapping[T, int]]) -> list[tuple[T, int]]:
    """The shortest way from `start` back to it, as each table and the line that names the next. Empty if none.

    `targets` gives the tables that one names, with their lines.
    """
    seen = {start}
    ways: deque[tuple[T, list[tuple[T, int]]]] = deque([(start, [])])
    while ways:
        table, way = ways.popleft()
        for target, line in targets(table).items():
            if target == start:
                return [*way, (table, line)]
            if target not in seen:
                seen.add(target)
                ways.append((target, [*way, (table, line)]))
    return []
