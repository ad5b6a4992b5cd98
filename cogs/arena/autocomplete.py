"""Autocomplete that more than one command asks for."""

from discord import app_commands

from bot.core import names
from cogs.core.client import Interaction, server_of
from cogs.core.controls import MAX_CHOICES, suggestions
from cogs.core.text import clip


async def suggest_classes(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    rules = await interaction.client.services.rulebook.of(server_of(interaction))
    keys = {class_.name: key for key, class_ in rules.classes.items()}
    return [
        app_commands.Choice(name=clip(f"{name}: {rules.classes[keys[name]].blurb}", 100), value=keys[name])
        for name in names.matching(typed, keys)
    ]


async def suggest_fighters(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    fighters = interaction.client.services.fighters
    return suggestions(await fighters.names_like(server_of(interaction), typed, MAX_CHOICES))
