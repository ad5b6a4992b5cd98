"""Rolling ability scores, and keeping each member's characters."""

from contextlib import suppress
from typing import NamedTuple

from bot.core import names
from bot.core.clock import Clock
from bot.core.errors import Refusal
from bot.db.protocols import Transaction
from bot.db.store import Store
from bot.dice.randomness import Randomness
from bot.tabletop.characters import repo
from bot.tabletop.characters.rarity import Rarity, rarity
from bot.tabletop.characters.rules import Owner, find_character, require_room, with_id
from bot.tabletop.rules.scores import Method, Score, Species, roll_scores
from bot.tabletop.rules.sheet import Character, Origin, Sheet
from bot.tabletop.systems.generic import methods
from bot.tabletop.systems.registry import rolled_sheet
from bot.tabletop.systems.tirae.peoples import for_species

_MAX_TYPED_METHOD_LENGTH = 100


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
    # The character that became active in its place.
    successor: Character | None


class Characters:
    def __init__(self, store: Store, clock: Clock, randomness: Randomness) -> None:
        self._store = store
        self._clock = clock
        self._randomness = randomness

    def stats(self, method: Method | None) -> RolledSet:
        """A set of scores that is not saved."""
        method = method or methods.DEFAULT
        return self._rated(method, roll_scores(method, self._randomness.die))

    async def roll(self, owner: Owner, name: str, method: Method | None) -> NewCharacter | NameInUse:
        name = names.validate(name)
        async with self._store.transaction(owner.server_id) as tx:
            owned = await repo.owned_by(tx, owner)
            for character in owned:
                if names.key(character.name) == names.key(name):
                    return NameInUse(character, method or _method_of(character.sheet))
            require_room(owned)
            method = method or methods.DEFAULT
            character, scores = await self._create(tx, owner, name, method)
        return NewCharacter(character, self._rated(method, scores))

    async def reroll(self, owner: Owner, character_id: int, method: Method) -> NewCharacter:
        """The new character has a new id, so a repeated request finds nothing to replace."""
        async with self._store.transaction(owner.server_id) as tx:
            old = with_id(await repo.owned_by(tx, owner), character_id)
            await repo.delete(tx, old.id)
            character, scores = await self._create(tx, owner, old.name, method)
        return NewCharacter(character, self._rated(method, scores))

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

    def _rated(self, method: Method, scores: tuple[Score, ...]) -> RolledSet:
        return RolledSet(method, scores, rarity(method, sum(score.value for score in scores), self._randomness.die))


def chosen_method(typed: str | None, species: Species | None = None) -> Method | None:
    """The method that a member asked for, or None if they left it open."""
    if species and typed:
        raise Refusal("A species comes with its own dice. Choose a species or a method, not both.")
    if species:
        return for_species(species)
    return _method_called(typed) if typed else None


def suggested_methods(typed: str) -> list[str]:
    """Dice of the member's own are offered back, so that Discord does not say that nothing matches."""
    offered = names.matching(typed[:_MAX_TYPED_METHOD_LENGTH], (method.name for method in methods.BUILT_IN))
    with suppress(Refusal):
        if (name := _method_called(typed).name) not in offered:
            offered.append(name)
    return offered


def _method_called(typed: str) -> Method:
    if len(typed) > _MAX_TYPED_METHOD_LENGTH:
        raise Refusal("That is too long for a method. Pick one of those offered, or type dice such as 4d6kh3.")
    built_in = {names.key(method.name): method for method in methods.BUILT_IN}
    if method := built_in.get(names.key(typed)) or methods.from_expression(typed):
        return method
    try:
        return names.find(typed, methods.BUILT_IN, lambda method: method.name, missing="There is no method")
    except Refusal as unknown:
        raise Refusal(f"{unknown} Dice without words work too, such as 4d6ro1kh3.") from None


def _method_of(sheet: Sheet) -> Method:
    if sheet.species:
        return for_species(sheet.species)
    return methods.DEFAULT if sheet.origin in (Origin.TYPED, Origin.IMPORTED) else _method_called(sheet.method)
