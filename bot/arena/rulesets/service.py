"""The Arena's rules as they stand for new fights: the standard ones, or those that a server has imported."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from bot.arena.fighters import repo as fighter_repo
from bot.arena.rules.ruleset import Ruleset, clear_ruleset_caches
from bot.arena.rulesets import repo
from bot.arena.rulesets.comparison import Difference, differences, obstacles
from bot.arena.rulesets.parser import RulesetRefused, parse, source_from
from bot.core import names
from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.db.protocols import Reader
from bot.db.store import Store

Given = TypeVar("Given")

MAX_STRANDED_NAMED = 5
READ_SECONDS = 20
FIGHTERS_AT_ONCE = 100

_in_use: WeakValueDictionary[str, Ruleset] = WeakValueDictionary()
"""By source. It keeps none alive by itself, so uploads cannot make it grow."""


def parsed(source: str) -> Ruleset:
    """The same object for as long as a server or a fight uses it, since much is cached under it."""
    return _in_use.get(source) or _in_use.setdefault(source, parse(source))


class Edition(NamedTuple):
    source: str
    rules: Ruleset
    imported: bool

    @property
    def mark(self) -> str:
        """Tells editions apart, and fits into a button's id."""
        return hashlib.sha256(f"{self.imported}{self.source}".encode()).hexdigest()[:16]


class Proposal(NamedTuple):
    """A change of rules that has been checked, and waits for a manager's yes."""

    old: Edition
    new: Edition
    differences: list[Difference]


class Rulebook:
    """Cached, since every move asks. Only the process that serves a server changes its rules.

    Whoever writes a fighter's class or gear must ask for the rules inside that transaction. An answer from before it
    may have been replaced while the writer waited for its turn.
    """

    def __init__(self, store: Store, workers: Workers, standard_source: Callable[[], str]) -> None:
        self._store = store
        self._workers = workers
        self._standard_source = standard_source
        self._imported: dict[int, Edition | None] = {}

    async def source(self, server_id: int) -> str:
        return (await self.edition(server_id)).source

    async def of(self, server_id: int) -> Ruleset:
        return (await self.edition(server_id)).rules

    async def edition(self, server_id: int) -> Edition:
        if server_id not in self._imported:
            source = await repo.imported(self._store.reader, server_id)
            # A change may land during the read; then the newer value stays.
            self._imported.setdefault(server_id, await _stored(source) if source else None)
        return self._imported[server_id] or self.standard()

    def standard(self) -> Edition:
        return _standard_edition(self._standard_source())

    def forget(self, server_id: int) -> None:
        """For a server whose rows have been deleted."""
        self._imported.pop(server_id, None)

    async def propose_import(self, server_id: int, file: str) -> Proposal:
        """The file is kept for `confirm_import`, in place of any earlier one."""
        new = await self._edition_of(_read_file, file)
        old = await self._vet(self._store.reader, server_id, new)
        async with self._store.transaction(server_id) as tx:
            await repo.save_pending(tx, server_id, new.source)
        return await self._proposal(old, new)

    async def propose_reset(self, server_id: int) -> Proposal:
        new = self.standard()
        old = await self._vet(self._store.reader, server_id, new)
        return await self._proposal(old, new)

    async def confirm_import(self, server_id: int, old_mark: str, new_mark: str) -> None:
        source = await repo.pending(self._store.reader, server_id)
        new = await self._edition_of(_with_rules, source) if source else await self.edition(server_id)
        if new.mark != new_mark:
            raise Refusal("Another file has been uploaded since, so nothing was changed. Import yours again.")
        async with self._store.transaction(server_id) as tx:
            _require_unchanged(await self._vet(tx, server_id, new), old_mark)
            await repo.save_imported(tx, server_id, new.source)
        self._imported[server_id] = new
        clear_ruleset_caches()

    async def confirm_reset(self, server_id: int, old_mark: str) -> None:
        async with self._store.transaction(server_id) as tx:
            _require_unchanged(await self._vet(tx, server_id, self.standard()), old_mark)
            await repo.delete_imported(tx, server_id)
        self._imported[server_id] = None

    async def _edition_of(self, job: Callable[[Given], tuple[str, Ruleset]], given: Given) -> Edition:
        source, rules = await self._workers.run(job, given, seconds=READ_SECONDS)
        return Edition(source, _in_use.setdefault(source, rules), imported=True)

    async def _proposal(self, old: Edition, new: Edition) -> Proposal:
        return Proposal(old, new, await self._workers.run(differences, old.rules, new.rules, seconds=READ_SECONDS))

    async def _vet(self, db: Reader, server_id: int, new: Edition) -> Edition:
        """Returns the edition in force, if `new` may take its place."""
        old = await self.edition(server_id)
        if old.mark == new.mark:
            raise Refusal(f"{'That' if new.imported else 'The standard'} ruleset is already in force.")
        stranded: defaultdict[str, list[str]] = defaultdict(list)
        for first in range(0, await fighter_repo.count(db, server_id), FIGHTERS_AT_ONCE):
            for fighter in await fighter_repo.standings(db, server_id, FIGHTERS_AT_ONCE, first):
                for obstacle in obstacles(fighter.build, old.rules, new.rules):
                    stranded[obstacle].append(fighter.name)
        if stranded:
            raise RulesetRefused(
                f"{'That' if new.imported else 'The standard'} ruleset would strand fighters.",
                [f"{obstacle}: {_some_of(who)}." for obstacle, who in stranded.items()],
                "Keep what they rely on, or ask their owners to part with it or to retire them.",
            )
        return old


@lru_cache(maxsize=1)
def _standard_edition(source: str) -> Edition:
    return Edition(source, parsed(source), imported=False)


async def _stored(source: str) -> Edition:
    # Once for each server. Not in a worker, since whoever asks may have a transaction open.
    return Edition(source, await asyncio.to_thread(parsed, source), imported=True)


def _read_file(file: str) -> tuple[str, Ruleset]:
    return _with_rules(source_from(file))


def _with_rules(source: str) -> tuple[str, Ruleset]:
    return source, parse(source)


def _require_unchanged(in_force: Edition, old_mark: str) -> None:
    if in_force.mark != old_mark:
        raise Refusal("The rules have changed since I asked, so I left them alone. Use the command again.")


def _some_of(fighter_names: list[str]) -> str:
    unnamed = len(fighter_names) - MAX_STRANDED_NAMED
    return ", ".join(fighter_names[:MAX_STRANDED_NAMED]) + (f" and {unnamed} more" if unnamed > 0 else "")


def find_class(rules: Ruleset, typed: str) -> str:
    """The key of the class with that key or name."""
    if typed in rules.classes:
        return typed
    # Discord may send a suggestion's whole label: the name, which may hold colons itself, a colon and a description.
    labelled = [class_.name for class_ in rules.classes.values() if f"{typed}:".startswith(f"{class_.name}:")]
    name = max(labelled, key=len, default=typed)
    return names.find(name, list(rules.classes), lambda key: rules.classes[key].name, missing="There is no class")
