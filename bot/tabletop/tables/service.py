"""Finding a server's random tables, reading them and rolling on them."""

import time
from collections.abc import Awaitable, Callable, Collection
from typing import NamedTuple

from bot.core import names
from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.tabletop.sessions.log.quota import is_at_table, record_roll
from bot.tabletop.sessions.models import Entry, EntryKind
from bot.tabletop.sessions.seats import Actor, running_session
from bot.tabletop.tables import repo
from bot.tabletop.tables.links import TableLinks, by_name, visible_to
from bot.tabletop.tables.repo import Listing as Listing
from bot.tabletop.tables.roller import Results, TableRoller, roll_many
from bot.tabletop.tables.rules.built_in import BUILT_IN
from bot.tabletop.tables.rules.rolling import Result
from bot.tabletop.tables.rules.table import Rollable

MAX_AT_ONCE = 20
MAX_INLINE_SIZE, MAX_INLINE_SECONDS = 100_000, 0.008
"""The characters of tables that a roll may unpack in the event loop, and the processor time that it may take there."""
_WORKER_SECONDS = 20
NOBODY = 0
"""The owner of the built-in tables."""
GONE = "That table is hidden from you, or has been replaced or deleted. /table list shows what there is now."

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
    def __init__(self, store: Store, clock: Clock, randomness: Randomness, workers: Workers) -> None:
        self._store = store
        self._clock = clock
        self._workers = workers
        self._randomness = randomness

    async def open_to(self, actor: Actor) -> list[Listing]:
        """The server's, then the built-in ones. A hidden table is open to its owner alone."""
        listings = await repo.in_server(self._store.reader, actor.server_id)
        return visible_to(actor.id, listings) + BUILT_IN_LISTINGS

    async def find(self, actor: Actor, which: str | int) -> Listing:
        """By a typed name, or by the id in a button."""
        return _find(which, await self.open_to(actor))

    async def contents(self, listing: Listing) -> Rollable:
        if listing.owner_id == NOBODY:
            return BUILT_IN[listing.name]
        return repo.unpacked((await self._bodies([listing]))[listing.id])

    async def roll(
        self,
        actor: Actor,
        which: str | int,
        count: int,
        private: bool | None,
        defer: Callable[[bool], Awaitable[None]] | None = None,
    ) -> Rolled:
        """Unless it is said otherwise, a roll is private just if it can lead to a hidden table.

        `defer` is told whether it is, if the roll must wait for a worker.
        """
        if not 1 <= count <= MAX_AT_ONCE:
            raise Refusal(f"Roll from 1 to {MAX_AT_ONCE} times at once.")
        listings = await self.open_to(actor)
        listing = _find(which, listings)
        references = await repo.references(self._store.reader, actor.server_id)
        links = TableLinks(listings, references, in_public=private is False)
        reach = links.reach(listing)
        private = any(each.hidden for each in reach) if private is None else private
        size = sum(each.size for each in reach)
        results, authors = (
            await self._roll_inline(links, reach, listing, count) if size <= MAX_INLINE_SIZE else ([], set())
        )
        if left := count - len(results):
            with self._workers.reserve(size):
                if defer:
                    await defer(private)
                job = links, await self._bodies(reach), self._randomness.die, listing, left
                rest = await self._workers.run(roll_many, *job, seconds=_WORKER_SECONDS)
            results, authors = results + rest.results, authors | rest.authors
        return await self._log(actor, Rolled(listing, results, private), authors)

    async def _roll_inline(self, links: TableLinks, reach: set[Listing], listing: Listing, count: int) -> Results:
        """As many as there is time for, and at least one."""
        roller, results = TableRoller(links, await self._bodies(reach), self._randomness.die), []
        deadline = time.thread_time() + MAX_INLINE_SECONDS
        while True:
            [result], authors = roller.roll(listing, 1)
            results.append(result)
            if len(results) == count or time.thread_time() >= deadline:
                return Results(results, authors)

    async def _bodies(self, listings: Collection[Listing]) -> dict[int, str]:
        ids = [each.id for each in listings if each.owner_id != NOBODY]
        bodies = await repo.bodies(self._store.reader, ids)
        if len(bodies) < len(ids):
            raise Refusal(GONE)
        return bodies

    async def _log(self, actor: Actor, rolled: Rolled, authors: set[int]) -> Rolled:
        told = "; ".join(f"{result.text} ({result.dice})" for result in rolled.results)
        line = f"Rolled on {rolled.listing.name}: {told}".replace("\n", " ")
        entry = Entry(actor.id, EntryKind.TABLE, *(("", line) if rolled.private else (line, "")))
        async with self._store.transaction(actor.server_id) as tx:
            session = await running_session(tx, actor)
            if session is None or (rolled.private and not await is_at_table(tx, session, actor.id)):
                return rolled
            if not await record_roll(tx, session, entry, self._clock(), authors):
                return rolled._replace(left_out=True)
        return rolled._replace(told_dm=rolled.private and actor.id != session.dm_id)


def _find(which: str | int, listings: list[Listing]) -> Listing:
    if isinstance(which, str):
        return names.find(which, by_name(listings), lambda each: each.name, missing="There is no table")
    return with_id(which, listings)


def with_id(table_id: int, listings: list[Listing]) -> Listing:
    for listing in listings:
        if listing.id == table_id:
            return listing
    raise Refusal(GONE)
