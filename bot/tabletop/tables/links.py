"""Which table a name stands for. Open tables share one set of names, and each member's hidden ones have their own."""

import json
from collections.abc import Iterable, Mapping

from bot.tabletop.tables.repo import Listing


def visible_to(member: int, listings: Iterable[Listing]) -> list[Listing]:
    return [each for each in listings if not each.hidden or each.owner_id == member]


def by_name(visible: list[Listing]) -> list[Listing]:
    """Those that a member can name. Their hidden table takes the place of an open one of that name."""
    hidden = {each.name_key for each in visible if each.hidden}
    return [each for each in visible if each.hidden or each.name_key not in hidden]


class TableLinks:
    """Where the names in tables' rows lead, for one member.

    Only its maker's own tables lead to a hidden table, or anyone could write a row that draws it out.
    """

    def __init__(self, visible: list[Listing], references: Mapping[int, str], *, in_public: bool = False) -> None:
        """`in_public`, an open table leads to no hidden one at all."""
        self._open = {each.name_key: each for each in visible if not each.hidden}
        self._hidden = {(each.owner_id, each.name_key): each for each in visible if each.hidden}
        self._references = references
        self._in_public = in_public

    def target(self, source: Listing, name_key: str) -> Listing | None:
        hidden = self._hidden.get((source.owner_id, name_key)) if source.hidden or not self._in_public else None
        return hidden or self._open.get(name_key)

    def targets(self, source: Listing) -> dict[Listing, int]:
        """With the line that names each."""
        lines: dict[str, int] = json.loads(self._references.get(source.id, "{}"))
        return {target: line for key, line in lines.items() if (target := self.target(source, key))}

    def reach(self, start: Listing) -> set[Listing]:
        """The table, and every one that a roll on it could lead to."""
        found, waiting = {start}, [start]
        while waiting:
            new = self.targets(waiting.pop()).keys() - found
            found |= new
            waiting += new
        return found
