"""/odds."""

from dataclasses import dataclass

from discord import app_commands

from bot.core.drawing.palette import marker_for
from bot.dice.odds_report import OddsQuery
from bot.dice.odds_text import describe
from bot.dice.request import Mode
from bot.rolls.odds.service import Odds
from bot.servers.settings.service import Area
from cogs.core.cards import Card, Colour, replace
from cogs.core.client import Interaction
from cogs.core.text import MARKDOWN
from cogs.rolls.chart import chart_of
from cogs.rolls.expressions import ExpressionSuggestions, expanded


@dataclass
class OddsCommand(ExpressionSuggestions):
    odds_service: Odds

    area = Area.DICE

    @app_commands.command(description="The exact odds of any roll, with a chart")
    @app_commands.describe(
        expression="Whatever /roll takes",
        versus="Another roll, for the chances to win, tie and lose against it",
        target="A total, for the chance of reaching it",
        mode="Roll the d20 twice, and keep the higher or the lower",
        private="Show the odds only to you",
    )
    @app_commands.autocomplete(
        expression=ExpressionSuggestions.suggest_expressions, versus=ExpressionSuggestions.suggest_expressions
    )
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def odds(
        self,
        interaction: Interaction,
        expression: str,
        versus: str | None = None,
        target: int | None = None,
        mode: Mode | None = None,
        private: bool = False,
    ) -> None:
        rival = None if versus is None else await expanded(self.macros, interaction, versus)
        question = OddsQuery(await expanded(self.macros, interaction, expression), rival, target, mode)
        question.rolls()  # A typo is refused at once.
        await interaction.response.defer(ephemeral=private, thinking=True)
        answer = await self.odds_service.answer(question)
        count = len(answer.study.all_stats)
        keys = [marker_for(place).emoji for place in range(count)] if count > 1 else []
        await replace(
            interaction, Card(describe(answer.study, MARKDOWN, keys), colour=Colour.INFO, picture=chart_of(answer))
        )
