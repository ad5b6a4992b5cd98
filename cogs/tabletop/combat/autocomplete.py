"""Autocomplete for /combat. It offers only what the tracker shows to all, and the asker's own monsters."""

from contextlib import suppress

from bot.core import names
from bot.core.errors import Refusal
from bot.tabletop.combat.roster import Roster
from bot.tabletop.combat.rules.state import CONDITIONS, DAMAGE_TYPES, Fate
from bot.tabletop.combat.service import Combats
from bot.tabletop.monsters.service import Monsters
from cogs.core.client import Interaction
from cogs.core.controls import Suggestions, suggestions, unless_refused
from cogs.core.feature import Feature
from cogs.tabletop.actor import actor_of
from cogs.tabletop.combat.monsters import owner_of

MAX_SUGGESTION_LENGTH = 100


class CombatSuggestions(Feature):
    combats: Combats
    monsters: Monsters

    @unless_refused
    async def one_combatant(self, interaction: Interaction, typed: str) -> Suggestions:
        combat = (await self._roster(interaction)).combat
        return _fitting(names.matching(typed, (one.name for one in combat.in_order if one.fate is not Fate.DEAD)))

    @unless_refused
    async def many_combatants(self, interaction: Interaction, typed: str) -> Suggestions:
        return _fitting((await self._roster(interaction)).completions(typed))

    @unless_refused
    async def weapons(self, interaction: Interaction, typed: str) -> Suggestions:
        roster = await self._roster(interaction)
        who = roster.actor(interaction.namespace.who if roster.is_dm else None)
        return _fitting(names.matching(typed, (weapon.name for weapon in who.weapons)))

    async def conditions(self, interaction: Interaction, typed: str) -> Suggestions:
        present = []
        with suppress(Refusal):
            combatants = (await self._roster(interaction)).combat.combatants
            present = [condition.name for one in combatants for condition in one.conditions]
        return _with_own_words(typed, [*present, *CONDITIONS])

    async def monster_list(self, interaction: Interaction, typed: str) -> Suggestions:
        """Completes the last kind in a list, and keeps its number."""
        typed = typed[:MAX_SUGGESTION_LENGTH]
        name = typed.rpartition(",")[2].lstrip(" 0123456789")
        saved = await self.monsters.names(owner_of(interaction))
        return _fitting(
            [*(typed.removesuffix(name) + each for each in names.matching(name, saved.values())), names.tidy(typed)]
        )

    async def saved_monsters(self, interaction: Interaction, typed: str) -> Suggestions:
        saved = await self.monsters.names(owner_of(interaction))
        return suggestions(names.matching(typed, saved.values()))

    async def _roster(self, interaction: Interaction) -> Roster:
        return await self.combats.roster(actor_of(interaction))


def _fitting(offered: list[str]) -> Suggestions:
    """Leaves out repeats, and any that is too long in the UTF-16 units that Discord counts."""
    return suggestions(
        each for each in dict.fromkeys(offered) if 0 < len(each.encode("utf-16-le")) <= 2 * MAX_SUGGESTION_LENGTH
    )


def _with_own_words(typed: str, known: list[str]) -> Suggestions:
    """Any word is allowed, so what was typed is offered too."""
    return _fitting([*names.matching(typed, known), names.tidy(typed[:MAX_SUGGESTION_LENGTH])])


async def damage_types(_: Interaction, typed: str) -> Suggestions:
    return _with_own_words(typed, list(DAMAGE_TYPES))
