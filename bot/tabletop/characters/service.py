"""Rolling ability scores, and keeping each member's characters."""

from typing import NamedTuple

from bot.core import names
from bot.core.clock import Clock
from bot.db.protocols import Transaction
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.tabletop.characters import repo
from bot.tabletop.characters.rarity import Rarity, rarity
from bot.tabletop.characters.rules import Owner, find_character, require_room, with_id
from bot.tabletop.rules.abilities import Method, Score, roll_scores
from bot.tabletop.rules.sheet import Character
from bot.tabletop.systems.generic import methods
from bot.tabletop.systems.registry import rolled_sheet, system_of


class RolledSet(NamedTuple):
    method: Method
    scores: tuple[Score, ...]
    rarity: Rarity | None


class NewCharacter(NamedTuple):
    character: Character
    rolled: RolledSet


class NameInUse(NamedTuple):
    """Nothing was rolled. If the owner agrees, `Characters.reroll` replaces the character by this method."""

    character: Character
    method: Method


class Deletion(NamedTuple):
    deleted: Character
    successor: Character | None
    """The character that became active in its place."""


class Characters:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    def stats(self, method: Method | None) -> RolledSet:
        """A set of scores that is not saved."""
        method = method or methods.DEFAULT
        return self._with_rarity(method, roll_scores(method, self._randomness.die))

    async def roll(self, owner: Owner, name: str, method: Method | None) -> NewCharacter | NameInUse:
        name = names.validate(name)
        async with self._store.transaction(owner.server_id) as tx:
            owned = await repo.owned_by(tx, owner)
            for character in owned:
                if names.key(character.name) == names.key(name):
                    return NameInUse(character, method or system_of(character.sheet).reroll_method(character.sheet))
            require_room(owned)
            method = method or methods.DEFAULT
            character, scores = await self._create(tx, owner, name, method)
        return NewCharacter(character, self._with_rarity(method, scores))

    async def reroll(self, owner: Owner, character_id: int, method: Method) -> NewCharacter:
        """The new character has a new id, so a repeated request finds nothing to replace."""
        async with self._store.transaction(owner.server_id) as tx:
            old = with_id(await repo.owned_by(tx, owner), character_id)
            await repo.delete(tx, old.id)
            character, scores = await self._create(tx, owner, old.name, method)
        return NewCharacter(character, self._with_rarity(method, scores))

    async def owned_by(self, owner: Owner) -> list[Character]:
        return await repo.owned_by(self._store.reader, owner)

    async def find(self, owner: Owner, name: str | None, *, asked_by: int) -> Character:
        """The character of that name or, given none, the active one."""
        return find_character(await self.owned_by(owner), name, own=asked_by == owner.user_id)

    async def use(self, owner: Owner, name: str) -> Character:
        async with self._store.transaction(owner.server_id) as tx:
            character = find_character(await repo.owned_by(tx, owner), name, own=True)
            await repo.activate(tx, owner, character.id)
        return character

    async def delete(self, owner: Owner, character_id: int) -> Deletion:
        async with self._store.transaction(owner.server_id) as tx:
            owned = await repo.owned_by(tx, owner)
            deleted = with_id(owned, character_id)
            await repo.delete(tx, deleted.id)
            successor = next((other for other in owned if not other.active), None) if deleted.active else None
            if successor:
                await repo.activate(tx, owner, successor.id)
        return Deletion(deleted, successor)

    async def _create(
        self, tx: Transaction, owner: Owner, name: str, method: Method
    ) -> tuple[Character, tuple[Score, ...]]:
        scores = roll_scores(method, self._randomness.die)
        character_id = await repo.add(tx, owner, name, names.key(name), rolled_sheet(method, scores), self._clock())
        await repo.activate(tx, owner, character_id)
        return with_id(await repo.owned_by(tx, owner), character_id), scores

    def _with_rarity(self, method: Method, scores: tuple[Score, ...]) -> RolledSet:
        return RolledSet(method, scores, rarity(method, sum(score.value for score in scores), self._randomness.die))
