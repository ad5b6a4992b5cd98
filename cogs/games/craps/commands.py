"""/craps, and the controls of the public board. Each button holds for one roll, and is stale after it."""

from dataclasses import dataclass
from typing import cast

from discord import app_commands

from bot.core.errors import Refusal
from bot.games.craps.match_type import CrapsMatchType
from bot.games.craps.rules.bets import bet_called
from bot.games.craps.rules.game import CLOSED, NO_SEAT
from bot.games.craps.rules.payouts import OddsLimit
from bot.games.craps.rules.state import Action, ActionType, Table
from bot.games.craps.service import CrapsTables
from bot.matches.service import Matches
from bot.servers.settings.service import Area
from cogs.core.cards import Card
from cogs.core.client import Interaction, server_of
from cogs.core.controls import address, confirmation, picked
from cogs.core.feature import Feature, route
from cogs.core.messages import place_of
from cogs.games.craps.actions import action_of, stake_form
from cogs.games.craps.board import ASK_TO_LEAVE, STAKE, CrapsRenderer
from cogs.games.craps.words import OTHER_STAKE
from cogs.matches.play import match_of, open_privately, opener, playing

LEAVE = "craps.leave"


@dataclass
class CrapsTable(Feature):
    """A table has no last turn, so the area switch stops its buttons too. It then closes by itself."""

    craps_tables: CrapsTables
    matches: Matches

    area = Area.GAMES

    async def cog_load(self) -> None:
        await super().cog_load()
        self.client.boards.renderers[CrapsMatchType.name] = CrapsRenderer()

    @app_commands.command(description="Open a craps table for up to eight, or join the one here. Chips are play money")
    @app_commands.describe(odds="The most odds that a new table allows: 3-4-5x by default")
    @app_commands.choices(odds=[app_commands.Choice(name=limit.value, value=limit.value) for limit in OddsLimit])
    async def craps(self, interaction: Interaction, odds: str | None = None) -> None:
        join, limit = action_of(interaction, "join"), OddsLimit(odds) if odds else None
        server_id, place = server_of(interaction), place_of(interaction)
        await self.craps_tables.sit(server_id, place, join, limit, opener(interaction))

    @route("craps.do")
    async def act(self, interaction: Interaction, match_id: str, step: str, action: str) -> None:
        await self._play(interaction, match_id, step, action_of(interaction, cast(ActionType, action)))

    @route("craps.bet")
    async def bet(self, interaction: Interaction, match_id: str, step: str, key: str) -> None:
        await self._play(interaction, match_id, step, action_of(interaction, "bet", bet_called(key)))

    @route(STAKE)
    async def choose_stake(self, interaction: Interaction, match_id: str) -> None:
        """A menu may stay open over a roll or two, and a stake means the same after them."""
        if (stake := picked(interaction)) == OTHER_STAKE:
            await interaction.response.send_modal(stake_form(match_id))
        else:
            step = (await self.matches.look(match_of(interaction, match_id))).step
            await self._play(interaction, match_id, str(step), action_of(interaction, "stake", stake=int(stake)))

    @route(ASK_TO_LEAVE)
    async def ask_to_leave(self, interaction: Interaction, match_id: str) -> None:
        matches = self.matches
        hand = await matches.look(await matches.latest(match_of(interaction, match_id)))
        question = _leaving(hand.view, interaction.user.id)
        await open_privately(interaction, hand, confirmation(question, "Yes, leave", address(LEAVE, hand.ref.id)))

    @route(LEAVE)
    async def leave(self, interaction: Interaction, match_id: str) -> None:
        ref = match_of(interaction, match_id)
        async with playing(self.matches, interaction, ref, Card("You left the table.")) as presenter:
            await self.matches.act(ref, None, action_of(interaction, "leave"), presenter)

    async def _play(self, interaction: Interaction, match_id: str, step: str, action: Action) -> None:
        async with playing(self.matches, interaction, ref := match_of(interaction, match_id)) as presenter:
            await self.matches.act(ref, int(step), action, presenter)


def _leaving(table: Table, player: int) -> str:
    seat = table.seat(player)
    if not seat.present:
        raise Refusal(CLOSED if table.is_closed else NO_SEAT)
    riding = any(bet.is_contract for bet, _ in seat.wagers)
    if len(table.present) == 1:
        played_out = " The house rolls until every Pass and Come bet is decided." if riding else ""
        return f"Leave, and close the table? Its chips go with it.{played_out}"
    bets = " Pass and Come bets with a point ride on, and the rest come down." if riding else " Your bets come down."
    return f"Leave the table? Your chips wait for you while it is open.{bets if seat.wagers else ''}"
