"""Saved monsters, and turning `3 goblins, ogre` into monsters for a fight."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.core import names
from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.db.ids import new_id
from bot.db.store import Store
from bot.dice import roll
from bot.tabletop.characters.rules import Owner
from bot.tabletop.characters.sheets import read_stat_block
from bot.tabletop.combat.roster import singulars
from bot.tabletop.combat.rules.actions import AddMonsters
from bot.tabletop.combat.rules.state import MAX_COMBATANTS
from bot.tabletop.monsters import repo
from bot.tabletop.monsters.repo import Monster as Monster
from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.profile import Profile
from bot.tabletop.rules.rolls import MAX_STAT_BLOCK_DICE, amount, average_die, limited
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.registry import profile_of

MAX_MONSTERS = 100
MAX_KINDS = 10
USUAL_DEFENSE = 10
_NUMBERED = re.compile(r"(?:([0-9]{1,4}) ?x? |an? )?(.+?)(?: [x×] ?([0-9]{1,4}))?", re.IGNORECASE)


class Muster(NamedTuple):
    """What a DM asks for. What is given overrides a saved monster."""

    typed: str
    hp: str | None = None
    defense: int | None = None
    stats: str | None = None
    initiative: int | None = None
    friendly: bool = False
    parries: bool = False


class Monsters:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers

    async def names(self, owner: Owner) -> dict[int, str]:
        return await repo.names(self._store.reader, owner)

    async def get(self, owner: Owner, monster_id: int) -> Monster:
        monster = await repo.get(self._store.reader, owner, monster_id)
        if monster is None:
            raise Refusal("That monster has been deleted.")
        return monster

    async def find(self, owner: Owner, name: str) -> Monster:
        known = await self.names(owner)
        return await self.get(owner, names.find(name, list(known), known.__getitem__, missing="You have no monster"))

    async def called(self, owner: Owner, *spellings: str) -> Monster | None:
        known = {names.key(name): id_ for id_, name in (await self.names(owner)).items()}
        found = next((known[key] for key in map(names.key, spellings) if key in known), None)
        return await self.get(owner, found) if found else None

    async def save(self, owner: Owner, name: str, block: str) -> Monster:
        """It replaces one of that name."""
        name, sheet = checked_name(name), (await read_stat_block(self._workers, block)).sheet
        async with self._store.transaction(owner.server_id) as tx:
            known = await repo.names(tx, owner)
            old = next((id_ for id_ in known if names.key(known[id_]) == names.key(name)), None)
            if old is None and len(known) >= MAX_MONSTERS:
                raise Refusal(
                    f"You have {MAX_MONSTERS} monsters, the most allowed. Make room with /combat monster delete."
                )
            monster = Monster(old or new_id(), known[old] if old else name, block, sheet)
            await repo.save(tx, owner, monster, names.key(name))
        return monster

    async def delete(self, owner: Owner, monster_id: int) -> Monster:
        monster = await self.get(owner, monster_id)
        async with self._store.transaction(owner.server_id) as tx:
            await repo.delete(tx, monster.id)
        return monster

    async def muster(self, owner: Owner, wanted: Muster) -> list[AddMonsters]:
        parts = [part for part in map(names.tidy, wanted.typed[:1000].split(",")) if part]
        if not 0 < len(parts) <= MAX_KINDS:
            raise Refusal(f"Name from 1 to {MAX_KINDS} kinds of monster, such as: 3 goblins, ogre")
        stats = (await read_stat_block(self._workers, wanted.stats)).sheet if wanted.stats else None
        return [await self._troop(owner, part, wanted, stats) for part in parts]

    async def _troop(self, owner: Owner, typed: str, wanted: Muster, stats: Sheet | None) -> AddMonsters:
        found = _NUMBERED.fullmatch(typed)
        assert found
        # A saved name may itself begin like a number, as "2 Headed Troll" does.
        number, name = (1, typed) if await self.called(owner, typed) else (int(found[1] or found[3] or 1), found[2])
        if not 0 < number <= MAX_COMBATANTS:
            raise Refusal(f"Add from 1 to {MAX_COMBATANTS} of a kind.")
        saved = await self.called(owner, *singulars(name))
        if not (saved or wanted.hp or wanted.stats):
            try:
                await self.find(owner, singular(name))
            except Refusal as unknown:
                raise Refusal(f"{unknown} For a new one, give hp, such as 2d6, or stats.") from None
        kind = saved.name if saved else names.validate(singular(name) if number > 1 else name)
        sheet = stats or (saved.sheet if saved else None)
        profile = profile_of(sheet) if sheet else Profile(False, 1, 1, USUAL_DEFENSE, dict.fromkeys(Ability, 0), 0, {})
        if wanted.hp:
            amount(wanted.hp, limited(average_die, MAX_STAT_BLOCK_DICE))  # Each of a horde rolls them.
            hit_dice = profile.level if sheet else max(len(roll(wanted.hp, average_die)[0].dice), 1)
            profile = replace(profile, hp_dice=wanted.hp, level=hit_dice)
        if wanted.defense is not None:
            profile = replace(profile, defense=wanted.defense)
        return AddMonsters(
            kind[0].upper() + kind[1:], number, profile, wanted.friendly, wanted.parries, wanted.initiative
        )


def checked_name(name: str) -> str:
    if "," in name:
        raise Refusal("A monster's name cannot have a comma, since /combat add takes a list.")
    return names.validate(name)


def singular(plural: str) -> str:
    """The likeliest, by the endings of English."""
    endings = {"lves": "lf", "rves": "rf", "eves": "ef", "mies": "my", "pies": "py", "ches": "ch", "shes": "sh"}
    endings |= {"sses": "ss", "xes": "x", "men": "man", "ss": "ss", "us": "us", "s": ""}
    end = next((end for end in endings if plural.lower().endswith(end)), None)
    return plural[: -len(end)] + endings[end] if end else plural
