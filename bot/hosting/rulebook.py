"""The Arena's rules as they stand for new fights: the standard ones, or those that a server has imported."""

import asyncio
import hashlib
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from bot.games.arena import ruleset
from bot.games.arena.differences import Difference, differences
from bot.games.arena.ruleset import Ruleset
from bot.games.arena.ruleset_file import RulesetRefused, source_from
from bot.games.arena.stranding import obstacles
from bot.hosting import names
from bot.refusal import Refusal
from bot.store import fighters
from bot.store import rulesets as rows
from bot.store.database import Store
from bot.store.session import Reader

MOST_STRANDED_NAMED = 5

parsed = lru_cache(maxsize=256)(ruleset.parse)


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

    def __init__(self, store: Store) -> None:
        self._store = store
        self._imported: dict[int, Edition | None] = {}

    async def source(self, server_id: int) -> str:
        return (await self.edition(server_id)).source

    async def of(self, server_id: int) -> Ruleset:
        return (await self.edition(server_id)).rules

    async def edition(self, server_id: int) -> Edition:
        if server_id not in self._imported:
            source = await rows.imported(self._store.reader, server_id)
            # A change may land during the read; then the newer value stays.
            self._imported.setdefault(server_id, await _import_of(source) if source else None)
        return self._imported[server_id] or _standard()

    def forget(self, server_id: int) -> None:
        """For a server whose rows have been deleted."""
        self._imported.pop(server_id, None)

    async def propose_import(self, server_id: int, file: bytes) -> Proposal:
        """The file is kept for `confirm_import`, in place of any earlier one."""
        new = await _import_of(source_from(file))
        async with self._store.transaction(server_id) as tx:
            old = await self._vet(tx, server_id, new)
            await rows.save_pending(tx, server_id, new.source)
        return Proposal(old, new, differences(old.rules, new.rules))

    async def propose_reset(self, server_id: int) -> Proposal:
        new = _standard()
        old = await self._vet(self._store.reader, server_id, new)
        return Proposal(old, new, differences(old.rules, new.rules))

    async def confirm_import(self, server_id: int, old_mark: str, new_mark: str) -> None:
        source = await rows.pending(self._store.reader, server_id)
        new = await _import_of(source) if source else await self.edition(server_id)
        if new.mark != new_mark:
            raise Refusal("Another file has been uploaded since, so nothing was changed. Import yours again.")
        async with self._store.transaction(server_id) as tx:
            _require_unchanged(await self._vet(tx, server_id, new), old_mark)
            await rows.save_imported(tx, server_id, new.source)
        self._imported[server_id] = new

    async def confirm_reset(self, server_id: int, old_mark: str) -> None:
        async with self._store.transaction(server_id) as tx:
            _require_unchanged(await self._vet(tx, server_id, _standard()), old_mark)
            await rows.delete_imported(tx, server_id)
        self._imported[server_id] = None

    async def _vet(self, db: Reader, server_id: int, new: Edition) -> Edition:
        """Returns the edition in force, if `new` may take its place."""
        old = await self.edition(server_id)
        if old.mark == new.mark:
            raise Refusal(f"{'That' if new.imported else 'The standard'} ruleset is already in force.")
        stranded: defaultdict[str, list[str]] = defaultdict(list)
        for fighter in await fighters.standings(db, server_id, await fighters.count(db, server_id), 0):
            for obstacle in obstacles(fighter.build, old.rules, new.rules):
                stranded[obstacle].append(fighter.name)
        if stranded:
            raise RulesetRefused(
                f"{'That' if new.imported else 'The standard'} ruleset would strand fighters.",
                [f"{obstacle}: {_some_of(who)}." for obstacle, who in stranded.items()],
                "Keep what they rely on, or ask their owners to part with it or to retire them.",
            )
        return old


def _standard() -> Edition:
    source = ruleset.standard_source()
    return Edition(source, parsed(source), imported=False)


async def _import_of(source: str) -> Edition:
    # In a thread, so that other servers' clicks are answered while a large file is parsed.
    return Edition(source, await asyncio.to_thread(parsed, source), imported=True)


def _require_unchanged(in_force: Edition, old_mark: str) -> None:
    if in_force.mark != old_mark:
        raise Refusal("The rules have changed since I asked, so I left them alone. Use the command again.")


def _some_of(fighter_names: list[str]) -> str:
    unnamed = len(fighter_names) - MOST_STRANDED_NAMED
    return ", ".join(fighter_names[:MOST_STRANDED_NAMED]) + (f" and {unnamed} more" if unnamed > 0 else "")


def find_class(rules: Ruleset, typed: str) -> str:
    """The key of the class with that key or name."""
    if typed in rules.classes:
        return typed
    # Discord may send a suggestion's whole label: the name, which may hold colons itself, a colon and a description.
    labelled = [class_.name for class_ in rules.classes.values() if f"{typed}:".startswith(f"{class_.name}:")]
    name = max(labelled, key=len, default=typed)
    return names.find(name, list(rules.classes), lambda key: rules.classes[key].name, missing="There is no class")
