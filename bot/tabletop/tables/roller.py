"""Rolling on stored tables, in the event loop or in a worker."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.core import names
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.tables import repo
from bot.tabletop.tables.rules.built_in import BUILT_IN
from bot.tabletop.tables.rules.catalog import Listing, TableLinks
from bot.tabletop.tables.rules.rolling import Result, roll_on
from bot.tabletop.tables.rules.table import Rollable


class Results(NamedTuple):
    results: list[Result]
    authors: set[int]
    """The owners of the tables that were rolled on."""


class TableRoller:
    """For one request. It parses a table only when a roll comes to it."""

    def __init__(self, links: TableLinks, bodies: Mapping[int, str], rng: Rng) -> None:
        """`bodies` has every table that can be reached, except the built-in ones."""
        self._links = links
        self._bodies = bodies
        self._rng = rng
        self._tables: dict[Listing, Rollable] = {}
        self._listings: dict[int, Listing] = {}
        """By the identity of the parsed table, which would be slow to hash."""

    def roll(self, listing: Listing, count: int) -> Results:
        results = [roll_on(self._load(listing), self._rng, self._find) for _ in range(count)]
        return Results(results, {each.owner_id for each in self._tables})

    def _find(self, source: Rollable, name: str) -> Rollable | None:
        target = self._links.target(self._listings[id(source)], names.key(name))
        return self._load(target) if target else None

    def _load(self, listing: Listing) -> Rollable:
        if listing not in self._tables:
            table = repo.from_json(self._bodies[listing.id]) if listing.id in self._bodies else BUILT_IN[listing.name]
            self._tables[listing], self._listings[id(table)] = table, listing
        return self._tables[listing]


def roll_many(links: TableLinks, bodies: Mapping[int, str], rng: Rng, listing: Listing, count: int) -> Results:
    """The job that a worker runs."""
    return TableRoller(links, bodies, rng).roll(listing, count)
