"""/craps, and the handlers of the public board and of each player's slip."""

from collections.abc import Callable
from typing import cast

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.games.craps.rules.bets import Bet, OddsLimit, bet_by_key
from bot.games.craps.rules.game import CLOSED, NO_SEAT
from bot.games.craps.rules.state import MAX_BET, Action, ActionType, Seat, Table
from bot.games.craps.service import CrapsTables
from bot.matches.presenter import MatchRef, Snapshot
from bot.servers.service import Area
from cogs.core.cards import Card, reply_privately
from cogs.core.client import Interaction, Topic, route, server_of
from cogs.core.controls import address, confirmation, filled_in, form, picked
from cogs.core.messages import place_of
from cogs.core.text import plain
from cogs.games.craps import slip
from cogs.games.craps.cards import ASK_TO_LEAVE, SLIP, STAKE
from cogs.games.craps.wording import OTHER_STAKE
from cogs.matches.play import GameCog, open_privately, opener, player_name

LEAVE = "craps.leave"
TYPED_STAKE = "craps.typed"


class CrapsCog(GameCog):
    """The buttons of the public board are valid for one roll.

    A table never ends by play, so its routes are not `always`. With the area off, it times out.
    """

    tables: CrapsTables

    area = Area.GAMES
    help_topic = Topic(
        "Craps",
        area,
        "`/craps` opens a table for up to eight",
        ("craps",),
        "**Pass** wins on 7 or 11, and loses on 2, 3 or 12. Any other roll is the point, to be made before a 7.\n"
        "**Odds** backs it with no house edge, and **More bets** has all the rest. Chips are play money.",
    )

    @app_commands.command(description="Open a craps table for up to eight, or join the one here. Chips are play money")
    @app_commands.describe(odds="The most odds that a new table allows: 3-4-5x by default")
    @app_commands.choices(odds=[app_commands.Choice(name=limit.value, value=limit.value) for limit in OddsLimit])
    async def craps(self, interaction: Interaction, odds: str | None = None) -> None:
        join, limit = _action(interaction, "join"), OddsLimit(odds) if odds else None
        server_id, place = server_of(interaction), place_of(interaction)
        await self.tables.sit(server_id, place, join, limit, opener(interaction))

    @route("craps.do")
    async def act(self, interaction: Interaction, ref: MatchRef, step: int, action: str) -> None:
        await self.act_on_board(interaction, ref, step, _action(interaction, cast(ActionType, action)))

    @route("craps.bet")
    async def bet(self, interaction: Interaction, ref: MatchRef, step: int, key: str) -> None:
        await self.act_on_board(interaction, ref, step, _action(interaction, "bet", bet_by_key(key)))

    @route(STAKE)
    async def choose_stake(self, interaction: Interaction, ref: MatchRef) -> None:
        """Valid at any step, since the menu may have been opened before the last roll."""
        if (stake := picked(interaction)) == OTHER_STAKE:
            await interaction.response.send_modal(_stake_form(ref))
        else:
            step = (await self.matches.snapshot(ref)).step
            await self.act_on_board(interaction, ref, step, _action(interaction, "stake", stake=int(stake)))

    @route(ASK_TO_LEAVE)
    async def ask_to_leave(self, interaction: Interaction, ref: MatchRef) -> None:
        hand = await self._current_hand(ref)
        question = _leave_question(hand.view, interaction.user.id)
        await open_privately(interaction, hand, confirmation(question, "Yes, leave", address(LEAVE, hand.ref.id)))

    @route(LEAVE)
    async def leave(self, interaction: Interaction, ref: MatchRef) -> None:
        await self.act_on_board(interaction, ref, None, _action(interaction, "leave"), Card("You left the table."))

    @route(SLIP)
    async def open_slip(self, interaction: Interaction, ref: MatchRef) -> None:
        hand = await self._current_hand(ref)
        await open_privately(interaction, hand, slip.slip_card(hand, interaction.user.id))

    @route(slip.PAYOUTS)
    async def show_payouts(self, interaction: Interaction, ref: MatchRef) -> None:
        await reply_privately(interaction, slip.payouts_card(await self._current_hand(ref)))

    @route(slip.PICK)
    async def bet_from_slip(self, interaction: Interaction, ref: MatchRef, point: int, stake: int, _menu: str) -> None:
        bet = bet_by_key(picked(interaction))
        action = _action(interaction, "bet", bet, stake, point)
        await self._act_on_slip(interaction, ref, action, lambda seat: slip.bet_receipt(seat, bet))

    @route(slip.TAKE_DOWN)
    async def take_down(self, interaction: Interaction, ref: MatchRef) -> None:
        bet = None if (key := picked(interaction)) == slip.EVERYTHING else bet_by_key(key)
        notice = f"✅ **{bet.name}** is down." if bet else "✅ All that could come down is down."
        await self._act_on_slip(interaction, ref, _action(interaction, "take_down", bet), lambda _: notice)

    @route(slip.SET_STAKE)
    async def choose_stake_on_slip(self, interaction: Interaction, ref: MatchRef) -> None:
        if (stake := picked(interaction)) == OTHER_STAKE:
            await interaction.response.send_modal(_stake_form(ref))
        else:
            await self._set_stake(interaction, ref, int(stake))

    @route(TYPED_STAKE)
    async def type_stake(self, interaction: Interaction, ref: MatchRef) -> None:
        digits = filled_in(interaction).strip().replace(",", "")
        await self._set_stake(interaction, ref, int(digits) if digits.isdecimal() else None)

    @route(slip.PLAY)
    async def act_from_slip(self, interaction: Interaction, ref: MatchRef, action: str) -> None:
        notice = "✅ You have handed on the dice." if action == "hand_on" else "✅ You have fresh chips."
        await self._act_on_slip(interaction, ref, _action(interaction, cast(ActionType, action)), lambda _: notice)

    async def _current_hand(self, ref: MatchRef) -> Snapshot[Table]:
        """Each hand is a match of its own, so the id may name an earlier one."""
        return await self.matches.snapshot(await self.matches.latest(ref))

    async def _set_stake(self, interaction: Interaction, ref: MatchRef, stake: int | None) -> None:
        action = _action(interaction, "stake", stake=stake)
        await self._act_on_slip(interaction, ref, action, lambda seat: f"✅ Each bet is now **{seat.stake:,}**.")

    async def _act_on_slip(
        self, interaction: Interaction, ref: MatchRef, action: Action, notice: Callable[[Seat], str]
    ) -> None:
        """Whatever happens, the slip is redrawn with a notice of it."""

        def receipt(hand: Snapshot[Table], _before: object) -> Card:
            return slip.slip_card(hand, action.player, notice(hand.view.seat(action.player)))

        try:
            await self.act_on_board(interaction, ref, None, action, receipt)
        except Refusal as refusal:  # A menu that is not redrawn keeps showing the pick, as if it had been taken.
            hand = await self._current_hand(ref)
            await reply_privately(interaction, slip.slip_card(hand, action.player, f"⚠️ {plain(str(refusal))}"))


def _action(
    interaction: Interaction,
    type_: ActionType,
    bet: Bet | None = None,
    stake: int | None = None,
    point: int | None = None,
) -> Action:
    """Every action carries the member's name, since almost any of them can take a seat."""
    return Action(type_, interaction.user.id, player_name(interaction), bet, stake, point)


def _stake_form(ref: MatchRef) -> discord.ui.Modal:
    label = f"Chips for each bet, up to {MAX_BET:,}"
    return form("Your stake", address(TYPED_STAKE, ref.id), label, min_length=1, max_length=10, example="12")


def _leave_question(table: Table, player: int) -> str:
    seat = table.seat(player)
    if not seat.present:
        raise Refusal(CLOSED if table.is_closed else NO_SEAT)
    riding = any(bet.is_contract for bet, _ in seat.wagers)
    if len(table.present) == 1:
        played_out = " The house rolls until every Pass and Come bet is decided." if riding else ""
        return f"Leave, and close the table? Its chips go with it.{played_out}"
    bets = " Pass and Come bets with a point ride on, and the rest come down." if riding else " Your bets come down."
    return f"Leave the table? Your chips wait for you while it is open.{bets if seat.wagers else ''}"
