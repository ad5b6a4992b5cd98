"""Making, replacing, hiding and deleting a server's random tables."""

import json
from typing import NamedTuple

from bot.core import names
from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store
from bot.dice import DiceError
from bot.tabletop.tables import repo
from bot.tabletop.tables.links import TableLinks, by_name, visible_to
from bot.tabletop.tables.repo import Draft as Draft
from bot.tabletop.tables.repo import Listing
from bot.tabletop.tables.rules.errors import BadLine
from bot.tabletop.tables.rules.inserts import Reference, pieces
from bot.tabletop.tables.rules.loops import loop_through
from bot.tabletop.tables.rules.parser import Reading, read_table
from bot.tabletop.tables.service import BUILT_IN_LISTINGS, with_id

MAX_PER_SERVER, MAX_PER_MEMBER = 200, 50
ROOM_PER_SERVER = 5_000_000
"""In characters. It also bounds what one roll may have to load."""
MAX_TYPED_LENGTH = 4_000
"""What a form holds."""
_MAX_INLINE_LINES = 200
_READING_SECONDS = 20


class Keeper(NamedTuple):
    server_id: int
    id: int
    manages_server: bool

    def may_change(self, listing: Listing) -> bool:
        return listing not in BUILT_IN_LISTINGS and (listing.owner_id == self.id or self.manages_server)


class Saved(NamedTuple):
    listing: Listing
    reading: Reading
    unknown: dict[str, int]
    """What its rows name in brackets that is no table yet, with the lines."""


class NameInUse(NamedTuple):
    """Nothing was saved. If the member agrees, `replace` puts the draft in the place of `old`."""

    old: Listing
    draft_id: int
    reading: Reading


class Faulty(NamedTuple):
    """Nothing was saved, but what was typed is kept to be mended."""

    fault: str
    draft_id: int


class TableEditor:
    def __init__(self, store: Store, clock: Clock, workers: Workers) -> None:
        self._store = store
        self._clock = clock
        self._workers = workers

    async def starting_point(self, keeper: Keeper, name: str) -> tuple[str, str]:
        """The name as it will be stored, and the text for its form: empty, or the table of that name."""
        name = _checked(name)
        old = _to_replace(keeper, name, await repo.in_server(self._store.reader, keeper.server_id))
        if old is None:
            return name, ""
        if source := await repo.source(self._store.reader, old.id):
            return old.name, source
        raise Refusal(f"{old.name} is too long for a form. Get it with /table export, edit it, and import it again.")

    async def to_edit(self, keeper: Keeper, table_id: int) -> tuple[str, str]:
        """As `starting_point`, for the table on a card."""
        visible = visible_to(keeper.id, await repo.in_server(self._store.reader, keeper.server_id))
        listing = with_id(table_id, visible)
        _require_change(keeper, listing)
        if listing not in by_name(visible):
            raise Refusal(f"You have a hidden table called {listing.name} too, so a form would save over that one.")
        return await self.starting_point(keeper, listing.name)

    async def import_file(self, keeper: Keeper, name: str, text: str, hidden: bool | None) -> Saved | NameInUse:
        return await self._offer(keeper, Draft(new_id(), _checked(name), hidden, text))

    async def enter(self, keeper: Keeper, name: str, typed: str, hidden: bool | None) -> Saved | NameInUse | Faulty:
        draft = Draft(new_id(), _checked(name), hidden, typed)
        try:
            return await self._offer(keeper, draft)
        except Refusal as refusal:
            async with self._store.transaction(keeper.server_id) as tx:
                await repo.keep_draft(tx, keeper.server_id, keeper.id, draft, self._clock())
            return Faulty(str(refusal), draft.id)

    async def draft(self, keeper: Keeper, draft_id: int) -> Draft:
        draft = await repo.draft_of(self._store.reader, keeper.server_id, keeper.id)
        if draft is None or draft.id != draft_id:
            raise Refusal("That draft has been saved, or a newer one has taken its place.")
        return draft

    async def replace(self, keeper: Keeper, old_id: int, draft_id: int) -> Saved:
        """The new table has a new id, so a repeated or outdated request finds nothing to replace."""
        draft = await self.draft(keeper, draft_id)
        reading = await self._read(draft)
        async with self._store.transaction(keeper.server_id) as tx:
            listings = await repo.in_server(tx, keeper.server_id)
            old = with_id(old_id, visible_to(keeper.id, listings))
            _require_change(keeper, old)
            plan = await _plan(tx, keeper, draft, reading, listings, old)
            await repo.delete(tx, old.id)
            await repo.drop_draft(tx, keeper.server_id, keeper.id)
            return await plan.carry_out(tx, keeper)

    async def deletable(self, keeper: Keeper) -> list[Listing]:
        listings = _known_to(keeper, await repo.in_server(self._store.reader, keeper.server_id))
        return [each for each in listings if keeper.may_change(each)]

    async def to_delete(self, keeper: Keeper, name: str) -> tuple[Listing, list[Listing]]:
        """With the tables that name it, as far as the member may know of them."""
        listings = await repo.in_server(self._store.reader, keeper.server_id)
        known = _known_to(keeper, listings) + BUILT_IN_LISTINGS
        try:
            listing = names.find(name, known, lambda each: each.name, missing="There is no table")
        except Refusal as refusal:
            if any(each.hidden and each.owner_id != keeper.id for each in known):
                raise Refusal(f"{refusal} Other members' hidden tables go by a number, as in [Hidden 1].") from None
            raise
        _require_change(keeper, listing)
        visible = visible_to(keeper.id, listings)
        links = TableLinks(visible, await repo.references(self._store.reader, keeper.server_id))
        return listing, [each for each in visible if any(one.id == listing.id for one in links.targets(each))]

    async def delete(self, keeper: Keeper, table_id: int) -> Listing:
        async with self._store.transaction(keeper.server_id) as tx:
            listing = with_id(table_id, _known_to(keeper, await repo.in_server(tx, keeper.server_id)))
            _require_change(keeper, listing)
            await repo.delete(tx, listing.id)
        return listing

    async def set_hidden(self, keeper: Keeper, table_id: int, hidden: bool) -> None:
        async with self._store.transaction(keeper.server_id) as tx:
            visible = visible_to(keeper.id, await repo.in_server(tx, keeper.server_id))
            listing = with_id(table_id, visible)
            if listing.owner_id != keeper.id:
                raise Refusal("Only the member who made a table can hide it or open it.")
            if listing.hidden and not hidden:
                opened, others = listing._replace(hidden=False), [each for each in visible if each != listing]
                _check_name(opened, others)
                _check_loops(opened, others, await repo.references(tx, keeper.server_id))
            await repo.set_hidden(tx, listing.id, hidden)

    async def _offer(self, keeper: Keeper, draft: Draft) -> Saved | NameInUse:
        reading = await self._read(draft)
        async with self._store.transaction(keeper.server_id) as tx:
            listings = await repo.in_server(tx, keeper.server_id)
            old = _to_replace(keeper, draft.name, listings)
            plan = await _plan(tx, keeper, draft, reading, listings, old)
            if old is None:
                return await plan.carry_out(tx, keeper)
            await repo.keep_draft(tx, keeper.server_id, keeper.id, draft, self._clock())
            return NameInUse(old, draft.id, reading)

    async def _read(self, draft: Draft) -> Reading:
        if not needs_worker(draft.source):
            return read_table(draft.source, draft.name)
        return await self._workers.run(read_table, draft.source, draft.name, seconds=_READING_SECONDS)


def needs_worker(source: str) -> bool:
    """To read it. If so, defer the answer first."""
    return len(source) > MAX_TYPED_LENGTH or len(source.splitlines()) > _MAX_INLINE_LINES


class _Plan(NamedTuple):
    """A table that has passed every check."""

    saved: Saved
    refers_to: dict[str, int]
    source: str
    body: str

    async def carry_out(self, tx: Transaction, keeper: Keeper) -> Saved:
        await repo.add(tx, keeper.server_id, self.saved.listing, self.refers_to, self.source, self.body)
        return self.saved


async def _plan(
    db: Reader, keeper: Keeper, draft: Draft, reading: Reading, listings: list[Listing], old: Listing | None
) -> _Plan:
    body = repo.packed(reading.table)
    hidden = bool(old and old.hidden) if draft.hidden is None else draft.hidden
    owner_id = old.owner_id if old else keeper.id
    if hidden and owner_id != keeper.id:
        raise Refusal("Only the member who made a table can hide it. Pick another name for yours.")
    listing = Listing(new_id(), owner_id, draft.name, names.key(draft.name), hidden, reading.table.summary, len(body))
    others = [each for each in listings if each != old]
    _check_room([listing, *others], owner_id)
    _check_name(listing, others)

    possible = {name: line for name, line in reading.references.items() if len(name) <= names.MAX_LENGTH}
    refers_to = {names.key(name): line for name, line in reversed(possible.items())}
    visible, references = visible_to(keeper.id, others), await repo.references(db, keeper.server_id)
    _check_loops(listing, visible, references | {listing.id: json.dumps(refers_to)})
    keys = {each.name_key for each in (listing, *visible, *BUILT_IN_LISTINGS)}
    unknown = {name: line for name, line in possible.items() if names.key(name) not in keys}
    fits_a_form = len(draft.source) <= MAX_TYPED_LENGTH
    return _Plan(Saved(listing, reading, unknown), refers_to, draft.source if fits_a_form else "", body)


def _check_room(listings: list[Listing], owner_id: int) -> None:
    if sum(each.owner_id == owner_id for each in listings) > MAX_PER_MEMBER:
        raise Refusal(f"A member can keep {MAX_PER_MEMBER} tables in a server. Make room with /table delete.")
    if len(listings) > MAX_PER_SERVER or sum(each.size for each in listings) > ROOM_PER_SERVER:
        limit = f"{MAX_PER_SERVER} tables, of {ROOM_PER_SERVER:,} characters in all"
        raise Refusal(f"A server can keep {limit}. Make room with /table delete.")


def _check_name(new: Listing, others: list[Listing]) -> None:
    if not new.hidden and any(each.name_key == new.name_key and not each.hidden for each in others):
        raise Refusal(
            f"This server already has an open table called {new.name}. "
            "Keep yours hidden, or export it and import it under another name."
        )


def _check_loops(new: Listing, visible: list[Listing], references: dict[int, str]) -> None:
    """Only among the tables that the member can see. A loop through another's hidden one ends at a roll's limits."""
    if loop := loop_through(new, TableLinks([new, *visible], references).targets):
        (_, line), *others = loop
        shown = others if len(others) <= 5 else [others[0], others[-1]]
        joint = ", which leads to " if shown is not others else ", which names "
        way = joint.join(f"{table.name} (line {its_line})" for table, its_line in shown)
        path = f"{way}, which names {new.name}" if way else f"{new.name} itself"
        raise BadLine(line, f"this makes a loop. It names {path}. Take one of those out.")


def _checked(name: str) -> str:
    name = names.validate(name)
    try:
        nameable = Reference(f"[{name}]", name) in pieces(f"[{name}]")
    except DiceError:
        nameable = False
    if not nameable:
        raise Refusal("A table's name cannot hold square brackets, be dice, or start like “2x”. Pick another.")
    return name


def _to_replace(keeper: Keeper, name: str, listings: list[Listing]) -> Listing | None:
    key = names.key(name)
    known = by_name(visible_to(keeper.id, listings)) + BUILT_IN_LISTINGS
    old = next((each for each in known if each.name_key == key), None)
    if old:
        _require_change(keeper, old)
    return old


def _known_to(keeper: Keeper, listings: list[Listing]) -> list[Listing]:
    """The tables to pick from for deleting, each under a name of its own. No real name has square brackets.

    A manager may delete others' hidden tables, but may be a player too, so those have a number for a name.
    """
    visible = visible_to(keeper.id, listings)
    named = by_name(visible)
    if not keeper.manages_server:
        return named
    labels = {each: f"{each.name} [Open]" for each in visible if each not in named}
    labels |= {each: f"[Hidden {number}]" for number, each in enumerate(sorted(set(listings) - set(visible)), 1)}
    return named + [each._replace(name=label, name_key=names.key(label)) for each, label in labels.items()]


def _require_change(keeper: Keeper, listing: Listing) -> None:
    if listing in BUILT_IN_LISTINGS:
        raise Refusal(f"{listing.name} is built in, and cannot be changed. Your own version needs another name.")
    if not keeper.may_change(listing):
        raise Refusal(f"{listing.name} is another member's table. Changing it needs the Manage Server permission.")
