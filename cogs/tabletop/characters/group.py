"""/character itself. Several classes add subcommands to it, and one cog inherits them all."""

from discord import app_commands

from bot.core import names
from bot.tabletop.characters.rules import Owner
from cogs.core.client import Interaction, server_of
from cogs.core.controls import suggestions

group = app_commands.Group(name="character", description="Roll and keep characters for tabletop games")


async def suggest_own(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    owned = await interaction.client.services.characters.owned_by(Owner(server_of(interaction), interaction.user.id))
    return suggestions(names.matching(typed, (character.name for character in owned)))
