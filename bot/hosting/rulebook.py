"""The Arena's rules as they stand for new fights."""

from functools import lru_cache

from bot.games.arena import ruleset
from bot.games.arena.ruleset import Ruleset
from bot.hosting import names
from bot.store.database import Store

parsed = lru_cache(maxsize=256)(ruleset.parse)


class Rulebook:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def source(self, server_id: int) -> str:
        return ruleset.standard_source()

    async def of(self, server_id: int) -> Ruleset:
        return parsed(await self.source(server_id))


def find_class(rules: Ruleset, typed: str) -> str:
    """The key of the class with that name or key."""
    if typed in rules.classes:
        return typed
    name = typed.partition(":")[0]  # Discord may send a suggestion's whole label, which ends in a description.
    return names.find(name, list(rules.classes), lambda key: rules.classes[key].name, missing="There is no class")
