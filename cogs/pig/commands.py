"""Opening a game of Pig, and playing it."""

from typing import Literal, cast

import discord
from discord import app_commands

from bot.games.game import COMPUTER
from bot.games.pig.rules import NOT_YOUR_GAME
from bot.games.pig.state import MOST_PLAYERS, Action, ActionType, Table
from bot.hosting.names import tidy
from bot.hosting.pig import open_table
from bot.hosting.settings import Area
from bot.refusal import Refusal
from cogs.core.boards import place_of
from cogs.core.cards import Card, whisper
from cogs.core.client import Interaction, server_of
from cogs.core.controls import address, confirmation
from cogs.core.feature import Feature, route
from cogs.core.play import match_of, opener, opponent_id, playing
from cogs.pig.board import PigFace


class PigCommands(Feature):
    area = Area.GAMES
    group = app_commands.Group(name="pig", description="Roll for more, or hold what you have")

    @group.command(description="Play Pig: a 1 loses your turn's points, and the first to 100 wins")
    @app_commands.describe(
        opponent="Leave this out to open a table for up to eight",
        dice="One die by default",
        players="Start as soon as this many sit at the open table",
        computer="Play the computer instead",
    )
    async def play(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        dice: Literal[1, 2] = 1,
        players: app_commands.Range[int, 2, MOST_PLAYERS] | None = None,
        computer: Literal["Hold at 20"] | None = None,
    ) -> None:
        invited = opponent_id(interaction, opponent)
        if computer and invited not in (None, COMPUTER):
            raise Refusal("Choose either an opponent or the computer, not both.")
        if (invited or computer) and players not in (None, 2):
            raise Refusal(f"For {players} players, leave out the opponent and the computer, and anyone may join.")
        table = Table(dice, players or MOST_PLAYERS, COMPUTER if computer else invited)
        server_id, place = server_of(interaction), place_of(interaction)
        await open_table(
            self.hosting.matches, server_id, place, _action(interaction, "join"), table, opener(interaction)
        )


class PigTable(Feature):
    """No area switch stops these, so that a game can always be finished."""

    async def cog_load(self) -> None:
        await super().cog_load()
        self.client.boards.faces["pig"] = PigFace()

    @route("pig.do")
    async def act(self, interaction: Interaction, match_id: str, step: str, action: str) -> None:
        async with playing(interaction, ref := match_of(interaction, match_id)) as presenter:
            await self.hosting.matches.act(ref, int(step), _action(interaction, cast(ActionType, action)), presenter)

    @route("pig.quit")
    async def ask_to_leave(self, interaction: Interaction, match_id: str, _step: str) -> None:
        """Whatever the step, or every roll would outdate the button under a waiting player's thumb."""
        ref = match_of(interaction, match_id)
        table: Table = (await self.hosting.matches.look(ref)).view
        if interaction.user.id not in table.players:
            raise Refusal(NOT_YOUR_GAME)
        question = "Leave this game? You cannot come back to it."
        await whisper(interaction, confirmation(question, "Yes, leave", address("pig.leave", ref.id)))

    @route("pig.leave")
    async def leave(self, interaction: Interaction, match_id: str) -> None:
        ref = match_of(interaction, match_id)
        async with playing(interaction, ref, Card("You left the game.")) as presenter:
            await self.hosting.matches.act(ref, None, _action(interaction, "leave"), presenter)


def _action(interaction: Interaction, type_: ActionType) -> Action:
    user = interaction.user
    return Action(type_, user.id, (tidy(user.display_name) or user.name) if type_ == "join" else "")
