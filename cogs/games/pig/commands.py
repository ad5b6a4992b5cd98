"""The /pig commands, and the buttons that open and play a game."""

from dataclasses import dataclass
from typing import Literal, cast

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.games.pig.leaderboard import Leaderboard
from bot.games.pig.match_type import PigMatchType
from bot.games.pig.reviews import Reviews
from bot.games.pig.rules.game import NOT_YOUR_GAME
from bot.games.pig.rules.state import MAX_PLAYERS, Action, ActionType, Level, Table
from bot.games.pig.service import RematchOffered, Tables
from bot.matches.archive.service import Archive
from bot.matches.game import COMPUTER
from bot.matches.service import Matches
from bot.servers.settings.service import Area
from cogs.core.cards import Card, reply, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.controls import Suggestions, address, confirmation
from cogs.core.feature import Feature, route
from cogs.core.messages import place_of
from cogs.games.pig.board import LEVELS, REMATCH, PigRenderer
from cogs.games.pig.leaderboard import leaderboard_card
from cogs.games.pig.review_controls import show_review
from cogs.matches.archive import suggest_matches
from cogs.matches.play import match_of, opener, opponent_id, player_name, playing


@dataclass
class PigCommands(Feature):
    archive: Archive
    matches: Matches
    pig_leaderboard: Leaderboard
    pig_reviews: Reviews
    pig_tables: Tables

    area = Area.GAMES
    group = app_commands.Group(name="pig", description="Roll for more, or hold what you have")

    async def suggest_matches(self, interaction: Interaction, typed: str) -> Suggestions:
        return await suggest_matches(self.archive, interaction, typed, PigMatchType.name)

    @group.command(description="Play Pig: a 1 loses your turn's points, and the first to 100 wins")
    @app_commands.describe(
        opponent="Leave this out to open a table for up to eight",
        dice="One die by default",
        players="Start as soon as this many sit at the open table",
        computer="Play the computer instead, at this level",
    )
    @app_commands.choices(computer=[app_commands.Choice(name=name, value=name) for name in LEVELS.values()])
    async def play(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        dice: Literal[1, 2] = 1,
        players: app_commands.Range[int, 2, MAX_PLAYERS] | None = None,
        computer: str | None = None,
    ) -> None:
        invited = opponent_id(interaction, opponent)
        if computer and invited not in (None, COMPUTER):
            raise Refusal("Choose either an opponent or the computer, not both.")
        if (invited or computer) and players not in (None, 2):
            raise Refusal(f"For {players} players, leave out the opponent and the computer, and anyone may join.")
        level = next((level for level, name in LEVELS.items() if name == computer), Level.HOLD_AT_20)
        table = Table(dice, players or MAX_PLAYERS, COMPUTER if computer else invited, level=level)
        server_id, place = server_of(interaction), place_of(interaction)
        await self.pig_tables.open(server_id, place, _action(interaction, "join"), table, opener(interaction))

    @group.command(description="See a game's win chances, what each mistake cost, and how much was luck")
    @app_commands.describe(game="Your last game by default. Type a name to find others", share="Show it to everyone")
    @app_commands.autocomplete(game=suggest_matches)
    async def review(self, interaction: Interaction, game: str | None = None, share: bool = False) -> None:
        ref = await self.archive.find(
            server_of(interaction),
            interaction.user.id,
            game,
            PigMatchType.name,
            noun="game of Pig",
            command="/pig play",
        )
        await show_review(self.archive, self.pig_reviews, interaction, ref, share=share)

    @group.command(description="This season's best Pig players, by Elo rating")
    async def leaderboard(self, interaction: Interaction) -> None:
        await reply(interaction, leaderboard_card(await self.pig_leaderboard.page(server_of(interaction), 0)))

    @route(REMATCH)
    async def rematch(self, interaction: Interaction, match_id: str) -> None:
        ref, join = match_of(interaction, match_id), _action(interaction, "join")
        try:
            await self.pig_tables.rematch(ref, place_of(interaction), join, opener(interaction))
        except RematchOffered as offered:
            async with playing(
                self.matches, interaction, offered.rematch, Card("You have joined the rematch.")
            ) as presenter:
                await self.matches.act(offered.rematch, None, join, presenter)


@dataclass
class PigTable(Feature):
    """No area switch stops these, so that a game can always be finished."""

    matches: Matches

    async def cog_load(self) -> None:
        await super().cog_load()
        self.client.boards.renderers["pig"] = PigRenderer()

    @route("pig.do")
    async def act(self, interaction: Interaction, match_id: str, step: str, action: str) -> None:
        async with playing(self.matches, interaction, ref := match_of(interaction, match_id)) as presenter:
            await self.matches.act(ref, int(step), _action(interaction, cast(ActionType, action)), presenter)

    @route("pig.quit")
    async def ask_to_leave(self, interaction: Interaction, match_id: str, _step: str) -> None:
        """Whatever the step, or every roll would outdate the button under a waiting player's thumb."""
        ref = match_of(interaction, match_id)
        table: Table = (await self.matches.look(ref)).view
        if interaction.user.id not in table.players:
            raise Refusal(NOT_YOUR_GAME)
        question = "Leave this game? You cannot come back to it."
        await reply_privately(interaction, confirmation(question, "Yes, leave", address("pig.leave", ref.id)))

    @route("pig.leave")
    async def leave(self, interaction: Interaction, match_id: str) -> None:
        ref = match_of(interaction, match_id)
        async with playing(self.matches, interaction, ref, Card("You left the game.")) as presenter:
            await self.matches.act(ref, None, _action(interaction, "leave"), presenter)


def _action(interaction: Interaction, type_: ActionType) -> Action:
    return Action(type_, interaction.user.id, player_name(interaction) if type_ == "join" else "")
