"""The ruleset that each server's new fights use: the standard one, or one that the server has imported."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

from bot.arena.fighters import repo as fighter_repo
from bot.arena.rules.ruleset import Ruleset, clear_ruleset_caches
from bot.arena.rulesets import repo
from bot.arena.rulesets.comparison import Difference, differences, incompatibilities
from bot.arena.rulesets.parser import RulesetRefused, parse, source_from
from bot.core import names
from bot.core.errors import Refusal
from bot.core.stale import require_current
from bot.core.workers.pool import Workers
from bot.db.protocols import Reader
from bot.db.store import Store

MAX_STRANDED_NAMED = 5
PARSE_SECONDS = 20
FIGHTER_BATCH_SIZE = 100
_UPLOAD_REPLACED = "Another file has been uploaded since, so nothing was changed. Import yours again."
_RULES_CHANGED = "The rules have changed since I asked, so I left them alone. Use the command again."

_in_use: WeakValueDictionary[str, Ruleset] = WeakValueDictionary()
"""Parsed rulesets by source. The references are weak, so uploads cannot make it grow."""


def parsed(source: str) -> Ruleset:
    """Returns the same object while any server or fight uses it, since caches are keyed by its identity."""
    return _in_use.get(source) or _in_use.setdefault(source, parse(source))


class RulesetVersion(NamedTuple):
    source: str
    rules: Ruleset
    imported: bool

    @property
    def digest(self) -> str:
        """Identifies the version, and is short enough for a button's id."""
        return hashlib.sha256(f"{self.imported}{self.source}".encode()).hexdigest()[:16]


class RulesetChange(NamedTuple):
    """A change of ruleset that has been checked, and waits for a manager to confirm it."""

    old: RulesetVersion
    new: RulesetVersion
    differences: list[Difference]


class Rulesets:
    """Cached in memory, which is safe because only the process that serves a server changes its ruleset.

    Code that writes a fighter's class or gear must get the rules inside its transaction. Rules read before it may
    have been replaced while it waited for the lock.
    """

    def __init__(self, store: Store, workers: Workers, standard_source: Callable[[], str]) -> None:
        self._store = store
        self._workers = workers
        self._standard_source = standard_source
        self._imported: dict[int, RulesetVersion | None] = {}

    async def source(self, server_id: int) -> str:
        return (await self.version(server_id)).source

    async def of(self, server_id: int) -> Ruleset:
        return (await self.version(server_id)).rules

    async def version(self, server_id: int) -> RulesetVersion:
        if server_id not in self._imported:
            source = await repo.imported(self._store.reader, server_id)
            # In a thread rather than a worker, since the caller may have a transaction open.
            stored = RulesetVersion(source, await asyncio.to_thread(parsed, source), imported=True) if source else None
            # An import may be confirmed during the read, and its newer value must win.
            self._imported.setdefault(server_id, stored)
        return self._imported[server_id] or self.standard()

    def standard(self) -> RulesetVersion:
        return _standard_version(self._standard_source())

    def forget(self, server_id: int) -> None:
        """Drop the cached ruleset of a server whose rows have been deleted."""
        self._imported.pop(server_id, None)

    async def propose_import(self, server_id: int, file: str) -> RulesetChange:
        """The file is kept for `confirm_import`, in place of any earlier one."""
        new = await self._load_in_worker(_parse_file, file)
        old = await self._check_replacement(self._store.reader, server_id, new)
        async with self._store.transaction(server_id) as tx:
            await repo.save_pending(tx, server_id, new.source)
        return await self._change(old, new)

    async def propose_reset(self, server_id: int) -> RulesetChange:
        new = self.standard()
        old = await self._check_replacement(self._store.reader, server_id, new)
        return await self._change(old, new)

    async def confirm_import(self, server_id: int, old_digest: str, new_digest: str) -> None:
        source = await repo.pending(self._store.reader, server_id)
        new = await self._load_in_worker(_parse_source, source) if source else await self.version(server_id)
        require_current(new_digest, new.digest, _UPLOAD_REPLACED)
        async with self._store.transaction(server_id) as tx:
            old = await self._check_replacement(tx, server_id, new)
            require_current(old_digest, old.digest, _RULES_CHANGED)
            await repo.save_imported(tx, server_id, new.source)
        self._imported[server_id] = new
        clear_ruleset_caches()

    async def confirm_reset(self, server_id: int, old_digest: str) -> None:
        async with self._store.transaction(server_id) as tx:
            old = await self._check_replacement(tx, server_id, self.standard())
            require_current(old_digest, old.digest, _RULES_CHANGED)
            await repo.delete_imported(tx, server_id)
        self._imported[server_id] = None

    async def _load_in_worker(self, job: Callable[[str], tuple[str, Ruleset]], text: str) -> RulesetVersion:
        source, rules = await self._workers.run(job, text, seconds=PARSE_SECONDS)
        return RulesetVersion(source, _in_use.setdefault(source, rules), imported=True)

    async def _change(self, old: RulesetVersion, new: RulesetVersion) -> RulesetChange:
        changed = await self._workers.run(differences, old.rules, new.rules, seconds=PARSE_SECONDS)
        return RulesetChange(old, new, changed)

    async def _check_replacement(self, db: Reader, server_id: int, new: RulesetVersion) -> RulesetVersion:
        """Refuses `new` if it is already in force or would strand fighters. Returns the version in force."""
        old = await self.version(server_id)
        if old.digest == new.digest:
            raise Refusal(f"{'That' if new.imported else 'The standard'} ruleset is already in force.")
        stranded: defaultdict[str, list[str]] = defaultdict(list)
        for first in range(0, await fighter_repo.count(db, server_id), FIGHTER_BATCH_SIZE):
            for fighter in await fighter_repo.standings(db, server_id, FIGHTER_BATCH_SIZE, first):
                for problem in incompatibilities(fighter.build, old.rules, new.rules):
                    stranded[problem].append(fighter.name)
        if stranded:
            raise RulesetRefused(
                f"{'That' if new.imported else 'The standard'} ruleset would strand fighters.",
                [f"{problem}: {_first_names(who)}." for problem, who in stranded.items()],
                "Keep what they rely on, or ask their owners to part with it or to retire them.",
            )
        return old


@lru_cache(maxsize=1)
def _standard_version(source: str) -> RulesetVersion:
    return RulesetVersion(source, parsed(source), imported=False)


def _parse_file(file: str) -> tuple[str, Ruleset]:
    return _parse_source(source_from(file))


def _parse_source(source: str) -> tuple[str, Ruleset]:
    return source, parse(source)


def _first_names(fighter_names: list[str]) -> str:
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
