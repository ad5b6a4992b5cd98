"""Autocomplete for /combat. It offers only what the tracker shows to all, and the asker's own monsters."""

from discord import app_commands

from bot.core import names
from bot.core.errors import Refusal
from bot.tabletop.combat.roster import Roster
from bot.tabletop.combat.rules.state import CONDITIONS, DAMAGE_TYPES, Fate
from cogs.core.client import Interaction, actor_of
from cogs.core.controls import suggestions, unless_refused
from cogs.tabletop.combat.monsters import keeper_of

Suggestions = list[app_commands.Choice[str]]
MAX_SUGGESTION_LENGTH = 100


async def _roster(interaction: Interaction) -> Roster:
    return await interaction.client.services.combats.roster(actor_of(interaction))


def _fitting(offered: list[str]) -> Suggestions:
    return suggestions(
        each for each in dict.fromkeys(offered) if 0 < len(each.encode("utf-16-le")) <= 2 * MAX_SUGGESTION_LENGTH
    )


def _with_own_words(typed: str, known: list[str]) -> Suggestions:
    """Any word will do here, so what was typed must stay on offer."""
    return _fitting([*names.matching(typed, known), names.tidy(typed[:MAX_SUGGESTION_LENGTH])])


@unless_refused
async def one_combatant(interaction: Interaction, typed: str) -> Suggestions:
    combat = (await _roster(interaction)).combat
    return _fitting(names.matching(typed, (one.name for one in combat.in_order if one.fate is not Fate.DEAD)))


@unless_refused
async def many_combatants(interaction: Interaction, typed: str) -> Suggestions:
    return _fitting((await _roster(interaction)).completions(typed))


@unless_refused
async def weapons(interaction: Interaction, typed: str) -> Suggestions:
    roster = await _roster(interaction)
    who = roster.actor(interaction.namespace.who if roster.is_dm else None)
    return _fitting(names.matching(typed, (weapon.name for weapon in who.weapons)))


async def conditions(interaction: Interaction, typed: str) -> Suggestions:
    try:
        present = [each.name for one in (await _roster(interaction)).combat.combatants for each in one.conditions]
    except Refusal:
        present = []
    return _with_own_words(typed, [*present, *CONDITIONS])


async def damage_types(_: Interaction, typed: str) -> Suggestions:
    return _with_own_words(typed, list(DAMAGE_TYPES))


async def troops(interaction: Interaction, typed: str) -> Suggestions:
    """Completes the last kind in a list, and keeps its number."""
    typed = typed[:MAX_SUGGESTION_LENGTH]
    name = typed.rpartition(",")[2].lstrip(" 0123456789")
    saved = await interaction.client.services.monsters.names(keeper_of(interaction))
    return _fitting(
        [*(typed.removesuffix(name) + each for each in names.matching(name, saved.values())), names.tidy(typed)]
    )
