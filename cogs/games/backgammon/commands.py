"""/backgammon, and the handlers of a game's controls."""

from typing import cast

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.games.backgammon.rules.game import require_moving, side_led_by
from bot.games.backgammon.rules.notation import MAX_LENGTH, checker_routes, format_play
from bot.games.backgammon.rules.position import plays
from bot.games.backgammon.rules.state import Action, ActionType, Opening, Table, Terms
from bot.games.backgammon.service import BackgammonTables
from bot.matches.presenter import MatchRef, Snapshot
from bot.matches.service import AlreadyOpen
from bot.servers.service import Area
from cogs.core.cards import Card, reply_privately
from cogs.core.client import Interaction, Topic, route, server_of
from cogs.core.controls import Suggestions, confirmation, filled_in, form, picked, suggestions, unless_refused
from cogs.core.messages import place_of
from cogs.core.text import counted, plain
from cogs.games.backgammon.cards import FACTORS, REMATCH, decode_play, games_card, roll_name
from cogs.matches.play import GameCog, board_link, control_id, opener, opponent_id, player_name, playing

MAX_DAYS = 7
OPENINGS = {
    Opening.STANDARD: "The starter plays it",
    Opening.STARTER_ONLY: "It only picks the starter",
    Opening.MAY_REROLL: "The starter may reroll it",
}


class BackgammonCog(GameCog):
    tables: BackgammonTables

    area = Area.GAMES
    help_topic = Topic(
        "Backgammon",
        area,
        "`/backgammon` sets up the board",
        ("backgammon",),
        "Move from 24 down to 1, and bear off all fifteen checkers first. Pick a move from the menus and **Confirm**, "
        "or type it: `24/18 13/11`, `bar/22`, `6/off`, `8/5(2)`.\n"
        "**Double** before you roll to raise the stakes. A gammon counts twice, and a backgammon three times.",
    )

    @unless_refused
    async def _suggest_moves(self, interaction: Interaction, typed: str) -> Suggestions:
        channel_id = place_of(interaction).channel_id
        table = (await self.tables.to_move(server_of(interaction), channel_id, interaction.user.id)).view
        require_moving(table, interaction.user.id)
        assert table.roll
        position, words = table.position, typed.lower().replace("*", "").split()
        legal = sorted(
            plays(position, table.roll).values(), key=lambda play: checker_routes(position, play), reverse=True
        )
        names = (format_play(position, play) for play in legal)
        return suggestions(name for name in names if all(f" {word}" in f" {name}".replace("*", "") for word in words))

    @app_commands.command(description="Play backgammon with a member or the computer, or type a move in your game")
    @app_commands.describe(
        opponent="Leave this out, and anyone may accept",
        computer="Play the computer",
        move="Play this in your running game, such as 24/18 13/11",
        board="Bring back the board of your running game",
        days="Slow play: this many days for each turn",
        roll_over="Once a game, each side may have either side's roll thrown again",
        beaver="Whoever is doubled may redouble at once, and keep the cube",
        opening="What the opening roll does",
        chouette="For three members: one against two, rotating over three sets",
    )
    @app_commands.choices(opening=[app_commands.Choice(name=name, value=key.value) for key, name in OPENINGS.items()])
    @app_commands.autocomplete(move=_suggest_moves)
    async def backgammon(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        computer: bool = False,
        move: app_commands.Range[str, 1, MAX_LENGTH] | None = None,
        board: bool = False,
        days: app_commands.Range[int, 1, MAX_DAYS] | None = None,
        roll_over: bool = False,
        beaver: bool = False,
        opening: str = Opening.STANDARD.value,
        chouette: bool = False,
    ) -> None:
        invited = opponent_id(interaction, opponent, computer=computer)
        table = Table(Terms(roll_over, beaver, Opening(opening), chouette, days or 0), invited)
        requests = [move is not None, board, table != Table()]
        if requests.count(True) > 1:
            raise Refusal("Move and board are each for a running game, and the rest start one. Give one or the other.")
        if move is not None:
            await self._move(interaction, move)
        elif board:
            await self._repost_board(interaction)
        else:
            server_id, place, join = server_of(interaction), place_of(interaction), _action(interaction, "join")
            await self.tables.open(server_id, place, join, table, opener(interaction))

    async def _move(self, interaction: Interaction, typed: str) -> None:
        player = interaction.user.id
        game = await self.tables.to_move(server_of(interaction), place_of(interaction).channel_id, player)
        done = "Played." if game.view.seats[game.view.decider].player == player else "Suggested to your captain."

        def receipt(now: Snapshot[Table], _before: object) -> Card:
            return Card(done, rows=[board_link(now)])

        try:
            async with playing(self.matches, interaction, game.ref, receipt) as presenter:
                await self.tables.play_typed(game.ref, game.step, player, typed, presenter)
        except Refusal as refusal:  # Link to the board, which in slow play may be far back.
            await reply_privately(interaction, Card(plain(str(refusal)), rows=[board_link(game)]))

    async def _repost_board(self, interaction: Interaction) -> None:
        """Only in the game's own channel, since the opponent may not be able to see another."""
        games = await self.tables.games_of(server_of(interaction), interaction.user.id)
        if [game.placement.channel_id for game in games] == [interaction.channel_id]:
            await self.matches.show(games[0].ref, opener(interaction))
        else:
            await reply_privately(interaction, games_card(games, interaction.user.id))

    @route(REMATCH)
    async def rematch(self, interaction: Interaction, ref: MatchRef) -> None:
        join = _action(interaction, "join")
        try:
            await self.tables.rematch(ref, place_of(interaction), join, opener(interaction))
        except AlreadyOpen as offered:
            rematch = await self.matches.snapshot(offered.ref)
            if any(seat.player == join.player for seat in rematch.view.seats):
                notice = Card("You already have a seat in the rematch.", rows=[board_link(rematch)])
                await reply_privately(interaction, notice)
            else:
                await self.act_on_board(interaction, offered.ref, None, join, Card("You have joined the rematch."))

    @route("backgammon.do", always=True)
    async def act(self, interaction: Interaction, ref: MatchRef, step: int, action: str) -> None:
        await self.act_on_board(interaction, ref, step, _action(interaction, cast(ActionType, action)))

    @route("backgammon.pick", always=True)
    async def pick(self, interaction: Interaction, ref: MatchRef, step: int, _menu: str) -> None:
        draft = Action("draft", interaction.user.id, play=decode_play(picked(interaction)))
        await self.act_on_board(interaction, ref, step, draft)

    @route("backgammon.undo", always=True)
    async def undo(self, interaction: Interaction, ref: MatchRef, step: int) -> None:
        await self.act_on_board(interaction, ref, step, Action("draft", interaction.user.id))

    @route("backgammon.move", always=True)
    async def confirm(self, interaction: Interaction, ref: MatchRef, step: int, play: str) -> None:
        """The button holds its play, so a captain confirms what was shown, whatever a teammate has picked since."""
        await self.act_on_board(interaction, ref, step, Action("move", interaction.user.id, play=decode_play(play)))

    @route("backgammon.type", always=True)
    async def ask_for_move(self, interaction: Interaction, ref: MatchRef, step: int) -> None:
        async with playing(self.matches, interaction, ref):
            match = await self.matches.snapshot(ref, step=step)
            table: Table = match.view
            require_moving(table, interaction.user.id)
            assert table.roll
            dialog = form(
                f"Play {roll_name(table.roll)}",
                control_id(match, "typed"),
                "Your whole play",
                min_length=1,
                max_length=MAX_LENGTH,
                value=format_play(table.position, table.draft),
                example="24/18 13/11, bar/22, 6/off or 8/5(2)",
            )
            await interaction.response.send_modal(dialog)

    @route("backgammon.typed", always=True)
    async def play_typed(self, interaction: Interaction, ref: MatchRef, step: int) -> None:
        async with playing(self.matches, interaction, ref) as presenter:
            typed = filled_in(interaction)
            await self.tables.play_typed(ref, step, interaction.user.id, typed, presenter)

    @route("backgammon.quit", always=True)
    async def ask_to_resign(self, interaction: Interaction, ref: MatchRef, _step: str) -> None:
        match = await self.matches.snapshot(ref)
        table: Table = match.view
        factor = table.resignation_factor(side_led_by(table, interaction.user.id))
        what, price = "set" if table.terms.chouette else "game", table.cube * factor
        question = f"Resign this {what}? That gives up {FACTORS[factor]}, for **{counted(price, 'point')}**."
        yes = control_id(match, "resign", table.set_index, price)
        await reply_privately(interaction, confirmation(question, "Yes, resign", yes))

    @route("backgammon.resign", always=True)
    async def resign(self, interaction: Interaction, ref: MatchRef, _step: str, set_index: int, price: int) -> None:
        async with playing(self.matches, interaction, ref, Card("You resigned.")) as presenter:
            await self.tables.resign(ref, interaction.user.id, set_index, price, presenter)


def _action(interaction: Interaction, type_: ActionType) -> Action:
    return Action(type_, interaction.user.id, player_name(interaction) if type_ == "join" else "")
