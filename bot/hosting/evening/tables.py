"""Finding a server's random tables, reading them and rolling on them."""

import asyncio
from typing import NamedTuple

from bot.dice.secure import secure_die
from bot.hosting import names
from bot.hosting.clock import Clock
from bot.hosting.evening.chronicle import Happening
from bot.hosting.evening.log_quota import is_at_table, record_roll
from bot.hosting.evening.seats import Actor, running_session
from bot.hosting.evening.table_links import TableLinks, by_name, visible_to
from bot.refusal import Refusal
from bot.store import tables as rows
from bot.store.database import Store
from bot.store.session_log import Entry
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
    told_dm: bool = False
    """It is private, but the DM's copy of the session's log has it."""
    left_out: bool = False
    """The session's log had no room for it."""


class RandomTables:
    def __init__(self, store: Store, clock: Clock, rng: Rng = secure_die) -> None:
        self._store = store
        self._clock = clock
        self._rng = rng

    async def open_to(self, actor: Actor) -> list[Listing]:
        """The server's, then the built-in ones. A hidden table is open to its owner alone."""
        listings = await rows.in_server(self._store.reader, actor.server_id)
        return visible_to(actor.id, listings) + BUILT_IN_LISTINGS

    async def find(self, actor: Actor, which: str | int) -> Listing:
        """By a typed name, or by the id in a button."""
        return _find(which, await self.open_to(actor))

    async def contents(self, listing: Listing) -> Rollable:
        if listing.owner_id == NOBODY:
            return BUILT_IN[listing.name]
        bodies = await rows.bodies(self._store.reader, [listing.id])
        if not bodies:
            raise Refusal(GONE)
        return rows.unpacked(bodies[listing.id])

    async def roll(self, actor: Actor, which: str | int, count: int, private: bool | None) -> Rolled:
        """Unless it is said otherwise, a roll is private just if it can lead to a hidden table."""
        if not 1 <= count <= MOST_AT_ONCE:
            raise Refusal(f"Roll from 1 to {MOST_AT_ONCE} times at once.")
        db, listings = self._store.reader, await self.open_to(actor)
        listing = _find(which, listings)
        links = TableLinks(listings, await rows.references(db, actor.server_id), in_public=private is False)
        reach = await asyncio.to_thread(links.reach, listing)
        loader = _Loader(links, await rows.bodies(db, [each.id for each in reach]))
        results = await asyncio.to_thread(loader.roll, listing, count, self._rng)
        private = any(each.hidden for each in reach) if private is None else private
        return await self._log(actor, Rolled(listing, results, private), loader.authors)

    async def _log(self, actor: Actor, rolled: Rolled, authors: set[int]) -> Rolled:
        told = "; ".join(f"{result.text} ({result.dice})" for result in rolled.results)
        line = f"Rolled on {rolled.listing.name}: {told}".replace("\n", " ")
        entry = Entry(actor.id, Happening.TABLE, *(("", line) if rolled.private else (line, "")))
        async with self._store.transaction(actor.server_id) as tx:
            session = await running_session(tx, actor)
            if session is None or (rolled.private and not await is_at_table(tx, session, actor.id)):
                return rolled
            if not await record_roll(tx, session, entry, self._clock(), authors):
                return rolled._replace(left_out=True)
        return rolled._replace(told_dm=rolled.private and actor.id != session.dm_id)


class _Loader:
    """Unpacks tables as one request comes to need them."""

    def __init__(self, links: TableLinks, bodies: dict[int, str]) -> None:
        self._links = links
        self._bodies = bodies
        self._tables: dict[Listing, Rollable] = {}
        self._listings: dict[int, Listing] = {}
        """By the identity of the unpacked table."""

    @property
    def authors(self) -> set[int]:
        return {listing.owner_id for listing in self._tables}

    def roll(self, listing: Listing, count: int, rng: Rng) -> list[Result]:
        table = self._load(listing)
        if table is None:
            raise Refusal(GONE)
        return [roll_on(table, rng, self._named) for _ in range(count)]

    def _named(self, source: Rollable, name: str) -> Rollable | None:
        target = self._links.target(self._listings[id(source)], names.key(name))
        return self._load(target) if target else None

    def _load(self, listing: Listing) -> Rollable | None:
        if listing not in self._tables:
            if listing.owner_id == NOBODY:
                table = BUILT_IN[listing.name]
            elif listing.id in self._bodies:
                table = rows.unpacked(self._bodies[listing.id])
            else:
                return None
            self._tables[listing], self._listings[id(table)] = table, listing
        return self._tables[listing]


def _find(which: str | int, listings: list[Listing]) -> Listing:
    if isinstance(which, str):
        return names.find(which, by_name(listings), lambda each: each.name, missing="There is no table")
    return with_id(which, listings)


def with_id(table_id: int, listings: list[Listing]) -> Listing:
    for listing in listings:
        if listing.id == table_id:
            return listing
    raise Refusal(GONE)
