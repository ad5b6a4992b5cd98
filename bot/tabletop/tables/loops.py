"""Tables that lead back to themselves."""

from collections import deque
from collections.abc import Mapping


def loop_through(start: str, references: Mapping[str, Mapping[str, int]]) -> list[tuple[str, int]]:
    """The shortest way from `start` back to it, as each table and the line that names the next. Empty if none.

    `references` has, for each table, the tables that it names and their lines.
    """
    seen = {start}
    ways: deque[tuple[str, list[tuple[str, int]]]] = deque([(start, [])])
    while ways:
        table, way = ways.popleft()
        for target, line in references[table].items():
            if target == start:
                return [*way, (table, line)]
            if target in references and target not in seen:
                seen.add(target)
                ways.append((target, [*way, (table, line)]))
    return []
