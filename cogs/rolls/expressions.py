"""What every option that takes dice needs: its macros and stats written out, suggestions, and a card for a fault."""

from dataclasses import dataclass

from discord import app_commands

from bot.dice import DiceError
from bot.rolls.macros.service import Caller, Macros
from cogs.core.cards import Card
from cogs.core.client import Interaction
from cogs.core.controls import suggestions
from cogs.core.feature import Feature
from cogs.core.text import plain
from cogs.rolls.button_payload import width

MAX_SUGGESTION_LENGTH = 100


def caller_of(interaction: Interaction) -> Caller:
    manages_server = interaction.permissions.manage_guild
    return Caller(interaction.user.id, interaction.guild_id, manages_server, interaction.channel_id or 0)


async def expanded(macros: Macros, interaction: Interaction, typed: str) -> str:
    """Plain notation, with no macro or stat left. Raises `DiceError` or `Refusal`."""
    return await macros.expanded(caller_of(interaction), typed)


@dataclass
class ExpressionSuggestions(Feature):
    macros: Macros

    async def suggest_expressions(self, interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        """A choice shows nothing but its value, because what it shows is what a member goes on to extend."""
        if width(typed) > MAX_SUGGESTION_LENGTH:
            return []
        offered = await self.macros.completions(caller_of(interaction), typed)
        return suggestions(each for each in offered if width(each) <= MAX_SUGGESTION_LENGTH)


def fault_card(error: DiceError) -> Card:
    cause = plain(str(error))
    # Nothing can be escaped inside a code block. A look-alike of the same width keeps the caret in its place.
    pointer = error.pointer().replace("`", "'")
    return Card(f"{cause}\n```\n{pointer}\n```" if pointer else cause)
