"""Finding a server's random tables, reading them and rolling on them."""

import asyncio
from functools import cache
from typing import NamedTuple

from bot.dice.secure import secure_die
from bot.hosting import names
from bot.hosting.clock import Clock
from bot.hosting.evening.seats import Actor, note
from bot.refusal import Refusal
from bot.store import tables as rows
from bot.store.database import Store
from bot.store.session import Reader
from bot.store.tables import Listing as Listing
from bot.tabletop.scores import Rng
from bot.tabletop.tables.built_in import BUILT_IN
from bot.tabletop.tables.rolling import Result, roll_on
from bot.tabletop.tables.table import Rollable

MOST_AT_ONCE = 20
NOBODY = 0
"""The owner of the built-in tables."""
GONE = "That table has been replaced or deleted. /table list shows what there is now."

# Buttons hold these ids, so a new built-in table goes at the end.
BUILT_IN_LISTINGS = [
    Listing(number, NOBODY, name, names.key(name), False, table.summary, 0)
    for number, (name, table) in enumerate(BUILT_IN.items(), 1)
]


class Rolled(NamedTuple):
    listing: Listing
    results: list[Result]
    private: bool


class RandomTables:
    def __init__(self, store: Store, clock: Clock, rng: Rng = secure_die) -> None:
        self._store = store
        self._clock = clock
        self._rng = rng

    async def open_to(self, actor: Actor) -> list[Listing]:
        """The server's, then the built-in ones. A hidden table is open to its owner alone."""
        listings = await rows.in_server(self._store.reader, actor.server_id)
        return [each for each in listings if not each.hidden or each.owner_id == actor.id] + BUILT_IN_LISTINGS

    async def find(self, actor: Actor, which: str | int) -> Listing:
        """By a typed name, or by the id in a button."""
        listings = await self.open_to(actor)
        if isinstance(which, str):
            return names.find(which, listings, lambda each: each.name, missing="There is no table")
        return with_id(which, listings)

    async def contents(self, listing: Listing) -> Rollable:
        if listing.owner_id == NOBODY:
            return BUILT_IN[listing.name]
        bodies = await rows.bodies(self._store.reader, [listing.id])
        if not bodies:
            raise Refusal(GONE)
        return rows.unpacked(bodies[listing.id])

    async def roll(self, actor: Actor, which: str | int, count: int, private: bool | None) -> Rolled:
        """Unless it is said otherwise, a roll is private just if the table is hidden."""
        if not 1 <= count <= MOST_AT_ONCE:
            raise Refusal(f"Roll from 1 to {MOST_AT_ONCE} times at once.")
        listing = await self.find(actor, which)
        reach = await _reach(self._store.reader, actor, listing, await self.open_to(actor))
        bodies = await rows.bodies(self._store.reader, [each.id for each in reach.values()])

        @cache
        def shelf(name: str) -> Rollable | None:
            found = reach.get(names.key(name))
            if found and found.id in bodies:
                return rows.unpacked(bodies[found.id])
            return BUILT_IN.get(found.name) if found else None

        table = shelf(listing.name)
        if table is None:
            raise Refusal(GONE)
        results = await asyncio.to_thread(lambda: [roll_on(table, self._rng, shelf) for _ in range(count)])
        private = listing.hidden if private is None else private
        line = f"Rolled on {listing.name}: " + "; ".join(f"{result.text} ({result.dice})" for result in results)
        line = line.replace("\n", " ")
        async with self._store.transaction(actor.server_id) as tx:
            await note(tx, actor, "table", "" if private else line, self._clock(), line if private else "")
        return Rolled(listing, results, private)


def with_id(table_id: int, listings: list[Listing]) -> Listing:
    for listing in listings:
        if listing.id == table_id:
            return listing
    raise Refusal(GONE)


async def _reach(db: Reader, actor: Actor, start: Listing, open_ones: list[Listing]) -> dict[str, Listing]:
    """By key: the table, and every open one that a roll on it could lead to."""
    references = await rows.references(db, actor.server_id)
    unvisited = {each.name_key: each for each in open_ones if each != start}
    found = [start]
    for listing in found:  # It grows as it goes.
        found += [unvisited.pop(key) for key in references.get(listing.name_key, ()) if key in unvisited]
    return {listing.name_key: listing for listing in found}
