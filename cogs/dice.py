"""/roll and /r."""

import asyncio

from discord import app_commands

from bot import dice
from bot.dice.display import render
from bot.dice.request import Mode
from bot.hosting.settings import Area
from cogs.core.cards import TEXT_LIMIT, Card, reply
from cogs.core.client import Client, Interaction
from cogs.core.feature import Feature
from cogs.core.text import MARKDOWN, plain

# Within the engine's limits, only a long expression can be slow. Everyday rolls are spared the hop to a thread.
LONGEST_ROLLED_INLINE = 24


class DiceCog(Feature):
    area = Area.DICE

    @app_commands.command(description="Roll dice")
    @app_commands.describe(
        expression="Such as d20+5, 4d6kh3 or 2d6+3 fire damage",
        private="Show the roll only to you",
        mode="Roll the d20 twice, and keep the higher or the lower",
    )
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def roll(
        self, interaction: Interaction, expression: str, private: bool = False, mode: Mode | None = None
    ) -> None:
        try:
            if len(expression) <= LONGEST_ROLLED_INLINE:
                card = _roll_card(expression, mode)
            else:
                card = await asyncio.to_thread(_roll_card, expression, mode)
        except dice.DiceError as error:
            await reply(interaction, _fault_card(error), private=True)
        else:
            await reply(interaction, card, private=private)

    # Discord has no aliases. A second command on the same callback gets the same options.
    r = app_commands.command(name="r", description="Roll dice (short for /roll)")(roll.callback)


def _roll_card(expression: str, mode: Mode | None) -> Card:
    return Card(render(dice.roll(expression, mode=mode), MARKDOWN, TEXT_LIMIT))


def _fault_card(error: dice.DiceError) -> Card:
    cause = plain(str(error))
    # Nothing can be escaped inside a code block. A look-alike of the same width keeps the caret in its place.
    pointer = error.pointer().replace("`", "'")
    return Card(f"{cause}\n```\n{pointer}\n```" if pointer else cause)


async def setup(client: Client) -> None:
    await client.add_cog(DiceCog(client))
