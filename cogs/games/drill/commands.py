"""/drill, and the buttons that open and play a drill."""

from functools import partial
from typing import Literal, cast

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.games.drill.rules import Action, ActionType
from bot.games.drill.service import Drills
from bot.matches.presenter import MatchRef
from bot.matches.service import AlreadyOpen
from bot.servers.service import Area
from cogs.core.cards import Card, reply
from cogs.core.client import Interaction, Topic, route, server_of
from cogs.core.controls import turn_page
from cogs.core.messages import place_of
from cogs.games.drill.cards import AGAIN, ANSWER, SHOW_BESTS, TURN_BESTS, bests_card, late_note
from cogs.matches.play import GameCog, board_link, opener, player_name, playing


class DrillCog(GameCog):
    drills: Drills

    area = Area.GAMES
    help_topic = Topic(
        "Drill and wheel",
        area,
        "`/drill` times your tables, and `/wheel` spins for a forfeit",
        ("drill", "wheel"),
        "In the drill, tap the product of 2d12. A wrong answer costs a point.\n"
        "On the wheel, only the pledges on the forfeit that comes up are owed. I only keep the tally.",
    )

    @app_commands.command(description="Times tables on 2d12: alone against one minute, or in a race")
    @app_commands.describe(opponent="Race this member", mode="A solo minute by default. Up to eight can join a race")
    async def drill(
        self,
        interaction: Interaction,
        opponent: discord.User | None = None,
        mode: Literal["Solo minute", "Race", "Personal bests"] | None = None,
    ) -> None:
        if opponent and mode not in (None, "Race"):
            raise Refusal("An opponent is only for a race. Leave out the opponent or the mode.")
        if opponent and opponent.bot:
            raise Refusal("A bot would always be first. Name a member, or leave the opponent out to race the clock.")
        if mode == "Personal bests":
            await reply(interaction, await self._bests(interaction, 0))
        else:
            server_id, place, join = server_of(interaction), place_of(interaction), _join(interaction)
            solo, invited = not (opponent or mode == "Race"), opponent.id if opponent else None
            await self.drills.open(server_id, place, join, opener(interaction), solo=solo, invited=invited)

    @route(AGAIN)
    async def again(self, interaction: Interaction, ref: MatchRef) -> None:
        join = _join(interaction)
        try:
            await self.drills.again(ref, place_of(interaction), join, opener(interaction))
        except AlreadyOpen as found:
            drill = await self.matches.snapshot(found.ref)
            if join.player in drill.view.players:
                rows = [board_link(drill)]
                await reply(interaction, Card("You are already in the next drill.", rows=rows), private=True)
                return
            await self.act_on_board(interaction, found.ref, None, join, Card("You have joined the next race."))

    @route(SHOW_BESTS)
    async def show_bests(self, interaction: Interaction) -> None:
        await reply(interaction, await self._bests(interaction, 0), private=True)

    @route(TURN_BESTS)
    async def turn_bests(self, interaction: Interaction, number: int) -> None:
        await turn_page(interaction, await self._bests(interaction, number))

    async def _bests(self, interaction: Interaction, number: int) -> Card:
        bests = await self.drills.bests(server_of(interaction), interaction.user.id, number)
        return bests_card(bests, player_name(interaction))

    @route("drill.do", always=True)
    async def act(self, interaction: Interaction, ref: MatchRef, step: int, type_: str) -> None:
        action = Action(cast(ActionType, type_), interaction.user.id, player_name(interaction))
        await self.act_on_board(interaction, ref, step, action)

    @route("drill.solo", always=True)
    async def start_solo(self, interaction: Interaction, ref: MatchRef, step: int) -> None:
        async with playing(self.matches, interaction, ref) as presenter:
            await self.drills.start_solo(ref, step, interaction.user.id, presenter)

    @route(ANSWER, always=True)
    async def answer(self, interaction: Interaction, ref: MatchRef, question: int, place: int) -> None:
        answer = Action("answer", interaction.user.id, question=question, place=place)
        async with playing(self.matches, interaction, ref, partial(late_note, answer)) as presenter:
            await self.drills.answer(ref, answer, presenter)


def _join(interaction: Interaction) -> Action:
    return Action("join", interaction.user.id, player_name(interaction))
