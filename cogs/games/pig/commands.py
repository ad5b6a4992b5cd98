"""/pig, and the buttons of its games, reviews and leaderboard."""

from typing import Literal, cast

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.games.pig.match_type import PigMatchType
from bot.games.pig.rules.game import NOT_YOUR_GAME
from bot.games.pig.rules.state import MAX_PLAYERS, Action, ActionType, Level, Table
from bot.games.pig.service import PigTables, Reviews
from bot.matches.archive.service import Archive
from bot.matches.presenter import MatchRef
from bot.matches.service import AlreadyOpen
from bot.servers.service import Area
from cogs.core.cards import Card, defer, replace, reply, reply_privately
from cogs.core.client import Interaction, Topic, route, server_of
from cogs.core.controls import Suggestions, address, confirmation, turn_page
from cogs.core.messages import place_of, public_message
from cogs.games.pig import review_cards
from cogs.games.pig.cards import LEVELS, REMATCH, REVIEW, TURN_LEADERBOARD, leaderboard_card
from cogs.matches.archive import require_viewable, suggest_matches
from cogs.matches.play import GameCog, opener, opponent_id, player_name


class PigCog(GameCog):
    archive: Archive
    reviews: Reviews
    tables: PigTables

    area = Area.GAMES
    help_topic = Topic(
        "Pig",
        area,
        "`/pig play` presses your luck",
        ("pig",),
        "**Roll** to add to your turn, but a 1 loses it. **Hold** to bank it. First to 100 wins.\n"
        "With two dice, double 1s add 25 and other doubles count twice.\n"
        "Games between members are rated. The computer is careless, holds at 20, or plays perfectly.",
    )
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
        invited = opponent_id(interaction, opponent, computer=bool(computer))
        if invited and players not in (None, 2):
            raise Refusal(f"For {players} players, leave out the opponent and the computer, and anyone may join.")
        level = next((level for level, name in LEVELS.items() if name == computer), Level.HOLD_AT_20)
        table = Table(dice, players or MAX_PLAYERS, invited, level=level)
        server_id, place = server_of(interaction), place_of(interaction)
        await self.tables.open(server_id, place, _action(interaction, "join"), table, opener(interaction))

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
        await self._show_review(interaction, ref, share=share)

    @group.command(description="This season's best Pig players, by Elo rating")
    async def leaderboard(self, interaction: Interaction) -> None:
        await reply(interaction, leaderboard_card(await self.tables.leaderboard(server_of(interaction), 0)))

    @route(REMATCH)
    async def rematch(self, interaction: Interaction, ref: MatchRef) -> None:
        join = _action(interaction, "join")
        try:
            await self.tables.rematch(ref, place_of(interaction), join, opener(interaction))
        except AlreadyOpen as offered:
            await self.act_on_board(interaction, offered.ref, None, join, Card("You have joined the rematch."))

    @route(REVIEW)
    async def open_review(self, interaction: Interaction, ref: MatchRef) -> None:
        await self._show_review(interaction, ref)

    @route(review_cards.SHOW_SUMMARY)
    async def back_to_summary(self, interaction: Interaction, ref: MatchRef, side: int) -> None:
        game = await self.reviews.game(ref)
        await _defer_to_own_copy(interaction)
        review = await self.reviews.of(game)
        await replace(
            interaction, review_cards.summary_card(game, review, side, await self.reviews.chart(review, side))
        )

    @route(review_cards.SHOW_MISTAKES)
    async def list_mistakes(self, interaction: Interaction, ref: MatchRef, side: int, number: int) -> None:
        game = await self.reviews.game(ref)
        await _defer_to_own_copy(interaction)
        await replace(interaction, review_cards.mistakes_card(game, await self.reviews.of(game), side, number))

    @route(TURN_LEADERBOARD)
    async def turn_leaderboard(self, interaction: Interaction, number: int) -> None:
        season = await self.tables.leaderboard(server_of(interaction), number)
        await turn_page(interaction, leaderboard_card(season))

    async def _show_review(self, interaction: Interaction, ref: MatchRef, *, share: bool = False) -> None:
        game = await self.reviews.game(ref)
        await require_viewable(self.archive, interaction, ref, share=share)
        if len(game.table.seats) > 2:
            await reply(interaction, review_cards.multiplayer_card(game), private=not share)
            return
        # A review may wait for a worker for longer than Discord waits for an answer.
        await defer(interaction, private=not share, thinking=True)
        review, side = await self.reviews.of(game), review_cards.side_of(game.table, interaction.user.id)
        await replace(
            interaction, review_cards.summary_card(game, review, side, await self.reviews.chart(review, side))
        )

    @route("pig.do", always=True)
    async def act(self, interaction: Interaction, ref: MatchRef, step: int, action: str) -> None:
        await self.act_on_board(interaction, ref, step, _action(interaction, cast(ActionType, action)))

    @route("pig.quit", always=True)
    async def ask_to_leave(self, interaction: Interaction, ref: MatchRef, _step: str) -> None:
        """The step is ignored, or every roll would make this button stale for the players who wait."""
        table: Table = (await self.matches.snapshot(ref)).view
        if interaction.user.id not in table.players:
            raise Refusal(NOT_YOUR_GAME)
        question = "Leave this game? You cannot come back to it."
        await reply_privately(interaction, confirmation(question, "Yes, leave", address("pig.leave", ref.id)))

    @route("pig.leave", always=True)
    async def leave(self, interaction: Interaction, ref: MatchRef) -> None:
        await self.act_on_board(interaction, ref, None, _action(interaction, "leave"), Card("You left the game."))


def _action(interaction: Interaction, type_: ActionType) -> Action:
    return Action(type_, interaction.user.id, player_name(interaction) if type_ == "join" else "")


async def _defer_to_own_copy(interaction: Interaction) -> None:
    """A button on a shared review answers with a private copy, and leaves the shared one unchanged."""
    await defer(interaction, thinking=public_message(interaction) is not None)
