"""Keeping macros, and looking up the macros and stats that a roll names."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store
from bot.dice import DiceError
from bot.dice.macros import MAX_WORDS, Definition, Namespace, expand, is_name, is_plain, unfinished_name
from bot.dice.roller import roll
from bot.dice.scanner import clean
from bot.rolls.macros import repo
from bot.rolls.macros.repo import Macro as Macro
from bot.rolls.macros.repo import Scope as Scope
from bot.rolls.macros.repo import Shelf
from bot.tabletop.rules.abilities import FULL_NAMES, Ability
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.sessions.seats import Actor, character_of
from bot.tabletop.systems.registry import system_of

MAX_MACROS = {Scope.PERSONAL: 50, Scope.SERVER: 100}
MAX_MACRO_LENGTH = 500
# A macro is tried with the middle, the lowest and the highest face of every die.
_TRIAL_DICE: tuple[Callable[[int], int], ...] = (lambda sides: (sides + 1) // 2, lambda sides: 1, lambda sides: sides)


class Caller(NamedTuple):
    user_id: int
    server_id: int | None
    manages_server: bool = False
    channel_id: int = 0


class Saved(NamedTuple):
    macro: Macro
    # The macro of the same name in the other scope. The personal one of the two is what the caller rolls.
    namesake: Macro | None


class NameInUse(NamedTuple):
    """Nothing was saved. If the caller agrees, `Macros.replace` puts `wanted` in the place of `old`."""

    old: Macro
    wanted: Definition


class Macros:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def expanded(self, caller: Caller, typed: str) -> str:
        """Plain notation for what was typed. Plain dice cost no query."""
        if is_plain(typed):
            return typed
        return expand(typed, _glossary(await self.in_reach(caller), await self._stats(caller)))

    async def completions(self, caller: Caller, typed: str) -> list[str]:
        """Ways to finish the name that `typed` ends in. Plain dice get none, and cost no query."""
        start = unfinished_name(typed)
        if start is None:
            return []
        before, part = typed[:start].lstrip(), typed[start:]
        glossary = _glossary(await self.in_reach(caller), _any_stat)
        known = [macro.name for macro in glossary.macros.values()]
        known = [f"@{name}" for name in Ability] if part.startswith("@") else sorted(known, key=names.key)
        offered = [before + name for name in names.matching(part, known)]
        # Enter takes the first offer, which must not turn a finished roll into another.
        if offered and _expands(typed, glossary):
            return [typed.strip(), *(each for each in offered if names.key(each) != names.key(typed))]
        return offered

    async def in_reach(self, caller: Caller) -> list[Macro]:
        """The caller's own macros, then the server's."""
        return await _in_reach(self._store.reader, caller)

    async def save(self, caller: Caller, scope: Scope, name: str, expression: str) -> Saved | NameInUse:
        shelf, wanted = _shelf_to_change(caller, scope), _definition(name, expression)
        # A server's macro must work for members who lack the caller's own.
        usable = [macro for macro in await self.in_reach(caller) if macro.scope in (scope, Scope.SERVER)]
        await _check(wanted, usable)
        async with self._store.transaction(shelf.holder_id) as tx:
            reach = await _in_reach(tx, caller)
            if old := _called(wanted.name, scope, reach):
                return NameInUse(old, wanted)
            if sum(macro.scope is scope for macro in reach) >= MAX_MACROS[scope]:
                raise Refusal(f"The limit is {MAX_MACROS[scope]} {scope} macros. Make room with /macro delete.")
            return await _add(tx, shelf, wanted, reach)

    async def replace(self, caller: Caller, scope: Scope, macro_id: int, wanted: Definition) -> Saved:
        """The new macro has a new id, so a repeated or outdated request finds nothing to replace."""
        shelf = _shelf_to_change(caller, scope)
        async with self._store.transaction(shelf.holder_id) as tx:
            reach = await _in_reach(tx, caller)
            await repo.delete(tx, _with_id(macro_id, scope, reach).id)
            return await _add(tx, shelf, wanted, reach)

    async def deletable(self, caller: Caller, scope: Scope | None, name: str) -> Macro:
        """With no scope, the macro that the name would roll."""
        reach = [macro for macro in await self.in_reach(caller) if scope in (None, macro.scope)]
        missing = f"There is no {scope} macro" if scope else "There is no macro"
        macro = names.find(name, _unhidden(reach), lambda macro: macro.name, missing=missing)
        _shelf_to_change(caller, macro.scope)
        return macro

    async def delete(self, caller: Caller, scope: Scope, macro_id: int) -> Macro:
        shelf = _shelf_to_change(caller, scope)
        async with self._store.transaction(shelf.holder_id) as tx:
            macro = _with_id(macro_id, scope, await repo.on(tx, shelf))
            await repo.delete(tx, macro.id)
        return macro

    async def _stats(self, caller: Caller) -> Callable[[str], int]:
        if caller.server_id is None:
            return partial(_stat, None, "Characters belong to a server, so roll it there, or type the number.")
        character = await character_of(self._store.reader, Actor(caller.server_id, caller.channel_id, caller.user_id))
        sheet = character.sheet if character else None
        return partial(_stat, sheet, "You have none in this server yet. Make one with /character roll.")


async def _in_reach(db: Reader, caller: Caller) -> list[Macro]:
    own = await repo.on(db, Shelf(Scope.PERSONAL, caller.user_id))
    return own + await repo.on(db, Shelf(Scope.SERVER, caller.server_id)) if caller.server_id else own


async def _add(tx: Transaction, shelf: Shelf, wanted: Definition, reach: list[Macro]) -> Saved:
    macro = await repo.add(tx, shelf, wanted.name, names.key(wanted.name), wanted.expression)
    other_scope = Scope.SERVER if shelf.scope is Scope.PERSONAL else Scope.PERSONAL
    return Saved(macro, _called(wanted.name, other_scope, reach))


def _shelf_to_change(caller: Caller, scope: Scope) -> Shelf:
    if scope is Scope.PERSONAL:
        return Shelf(scope, caller.user_id)
    if caller.server_id is None:
        raise Refusal("A server's macros can only be changed in that server.")
    if not caller.manages_server:
        raise Refusal("Changing the server's macros needs the Manage Server permission. Anyone may keep personal ones.")
    return Shelf(scope, caller.server_id)


def _called(name: str, scope: Scope, macros: list[Macro]) -> Macro | None:
    key = names.key(name)
    return next((macro for macro in macros if macro.scope is scope and macro.name_key == key), None)


def _with_id(macro_id: int, scope: Scope, macros: list[Macro]) -> Macro:
    """Looking only within the presser's reach is what keeps a button from working for anyone else."""
    for macro in macros:
        if macro.id == macro_id and macro.scope is scope:
            return macro
    raise Refusal("That macro was already replaced or deleted, or is not yours. /macro list shows what there is.")


def _unhidden(reach: Sequence[Macro]) -> list[Macro]:
    """A personal macro hides the server's of the same name."""
    own = {macro.name_key for macro in reach if macro.scope is Scope.PERSONAL}
    return [macro for macro in reach if macro.scope is Scope.PERSONAL or macro.name_key not in own]


def _glossary(reach: Sequence[Macro], stat: Callable[[str], int]) -> Namespace:
    macros = {macro.name_key: Definition(macro.name, macro.expression) for macro in _unhidden(reach)}
    return Namespace(macros, stat)


def _stat_name(typed: str) -> str:
    return names.find(f"@{typed}", [*Ability, *FULL_NAMES.values()], "@{}".format, missing="There is no stat")


def _stat(sheet: Sheet | None, why_none: str, typed: str) -> int:
    name = _stat_name(typed)
    if sheet is None:
        raise Refusal(f"@{name} comes from your active character. {why_none}")
    return system_of(sheet).modifier(sheet.scores[Ability(name[:3])])


def _any_stat(typed: str) -> int:
    """For checking a roll that is not made now."""
    _stat_name(typed)
    return 1


def _expands(typed: str, glossary: Namespace) -> bool:
    try:
        expand(typed, glossary)
    except (DiceError, Refusal):
        return False
    return True


def _definition(name: str, expression: str) -> Definition:
    name = names.validate(name)
    if not (is_name(name) and is_name(names.key(name))):
        raise Refusal(
            f"“{name}” could be taken for part of a roll. Use up to {MAX_WORDS} words that each start with a "
            "letter, with no signs, and none like d6 or adv."
        )
    if len(expression) > MAX_MACRO_LENGTH:
        raise Refusal(f"A macro takes at most {MAX_MACRO_LENGTH} characters, and that one has {len(expression)}.")
    return Definition(name, clean(expression).strip())


async def _check(wanted: Definition, usable: list[Macro]) -> None:
    """Raises what rolling the macro would raise whatever the dice and the character."""
    stats_named = []

    def stat(typed: str) -> int:
        stats_named.append(typed)
        return _any_stat(typed)

    macros = {**_glossary(usable, stat).macros, names.key(wanted.name): wanted}
    notation = expand(wanted.name, Namespace(macros, stat))
    if stats_named:  # With another character, even 1/(@str-1) can be rolled.
        return
    faults = []
    for rng in _TRIAL_DICE:
        try:
            roll(notation, rng)
        except DiceError as fault:
            faults.append(fault)
            await asyncio.sleep(0)  # A trial can take as long as the costliest roll, so others get a turn between.
        else:
            return
    raise faults[0]
