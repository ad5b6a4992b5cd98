"""Finding a server's random tables, reading them and rolling on them."""

import time
from collections.abc import Awaitable, Callable, Collection
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.db.store import Service
from bot.dice.randomness import Randomness
from bot.tabletop.sessions.log import is_at_table, record_roll
from bot.tabletop.sessions.models import Entry, EntryKind
from bot.tabletop.sessions.seats import Actor, running_session
from bot.tabletop.tables import repo
from bot.tabletop.tables.rules import catalog
from bot.tabletop.tables.rules.catalog import BUILT_IN_LISTINGS, BUILT_IN_OWNER, Listing, Results, TableLinks
from bot.tabletop.tables.rules.rolling import Result
from bot.tabletop.tables.rules.table import Rollable

MAX_ROLLS_AT_ONCE = 20
MAX_INLINE_SIZE = 100_000
"""The characters of tables that a roll may load in the event loop."""
MAX_INLINE_SECONDS = 0.008
_ROLL_TIMEOUT = 20


class Rolled(NamedTuple):
    listing: Listing
    results: list[Result]
    private: bool
    in_dm_log: bool = False
    """It is private, but the DM's copy of the session's log has it."""
    left_out: bool = False
    """The session's log had no room for it."""


class RandomTables(Service):
    _randomness: Randomness
    _workers: Workers

    async def open_to(self, actor: Actor) -> list[Listing]:
        """The server's, then the built-in ones. A hidden table is open to its owner alone."""
        listings = await repo.in_server(self._store.reader, actor.server_id)
        return catalog.visible_to(actor.id, listings) + BUILT_IN_LISTINGS

    async def find(self, actor: Actor, which: str | int) -> Listing:
        """By a typed name, or by the id in a button."""
        return _find(which, await self.open_to(actor))

    async def contents(self, listing: Listing) -> Rollable:
        return catalog.load_table(listing, await self._bodies([listing]))

    async def roll(
        self,
        actor: Actor,
        which: str | int,
        count: int,
        private: bool | None,
        defer: Callable[[bool], Awaitable[None]] | None = None,
    ) -> Rolled:
        """By default, a roll is private if it can lead to a hidden table.

        If the roll must wait for a worker, `defer` is called first, with whether it is private.
        """
        if not 1 <= count <= MAX_ROLLS_AT_ONCE:
            raise Refusal(f"Roll from 1 to {MAX_ROLLS_AT_ONCE} times at once.")
        listings = await self.open_to(actor)
        listing = _find(which, listings)
        references = await repo.references(self._store.reader, actor.server_id)
        links = TableLinks(listings, references, in_public=private is False)
        reach = links.reach(listing)
        if private is None:
            private = any(each.hidden for each in reach)
        size = sum(each.size for each in reach)
        is_small = size <= MAX_INLINE_SIZE
        results, authors = await self._roll_inline(links, reach, listing, count) if is_small else ([], set())
        if left := count - len(results):
            with self._workers.reserve(size):
                if defer:
                    await defer(private)
                job = links, await self._bodies(reach), self._randomness.die, listing, left
                rest = await self._workers.run(catalog.roll_many, *job, seconds=_ROLL_TIMEOUT)
            results, authors = results + rest.results, authors | rest.authors
        return await self._log(actor, Rolled(listing, results, private), authors)

    async def _roll_inline(self, links: TableLinks, reach: set[Listing], listing: Listing, count: int) -> Results:
        """Makes as many of the rolls as there is time for, and at least one."""
        roller, results = catalog.TableRoller(links, await self._bodies(reach), self._randomness.die), []
        deadline = time.thread_time() + MAX_INLINE_SECONDS
        while True:
            [result], authors = roller.roll(listing, 1)
            results.append(result)
            if len(results) == count or time.thread_time() >= deadline:
                return Results(results, authors)

    async def _bodies(self, listings: Collection[Listing]) -> dict[int, str]:
        ids = [each.id for each in listings if each.owner_id != BUILT_IN_OWNER]
        bodies = await repo.bodies(self._store.reader, ids)
        if len(bodies) < len(ids):
            raise Refusal(catalog.GONE)
        return bodies

    async def _log(self, actor: Actor, rolled: Rolled, authors: set[int]) -> Rolled:
        outcomes = "; ".join(f"{result.text} ({result.dice})" for result in rolled.results)
        line = f"Rolled on {rolled.listing.name}: {outcomes}".replace("\n", " ")
        entry = Entry(actor.id, EntryKind.TABLE, line)
        if rolled.private:
            entry = entry._replace(text="", secret_text=line)
        async with self._store.transaction(actor.server_id) as tx:
            session = await running_session(tx, actor)
            if session is None or (rolled.private and not await is_at_table(tx, session, actor.id)):
                return rolled
            if not await record_roll(tx, session, entry, self._clock(), authors):
                return rolled._replace(left_out=True)
        return rolled._replace(in_dm_log=rolled.private and actor.id != session.dm_id)


def _find(which: str | int, listings: list[Listing]) -> Listing:
    if isinstance(which, str):
        return names.find(which, catalog.by_name(listings), lambda each: each.name, missing="There is no table")
    return catalog.listing_with_id(which, listings)
