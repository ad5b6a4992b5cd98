"""The controls of the private slip. Whatever comes of one, the slip is drawn afresh and says what happened."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from bot.core.errors import Refusal
from bot.games.craps.rules.bets import bet_called
from bot.games.craps.rules.state import Action, ActionType, Seat, Table
from bot.matches.presenter import Snapshot
from bot.matches.service import Matches
from bot.servers.settings.service import Area
from cogs.core.cards import Card, reply_privately
from cogs.core.client import Interaction
from cogs.core.controls import filled_in, picked
from cogs.core.feature import Feature, route
from cogs.core.text import plain
from cogs.games.craps import slip
from cogs.games.craps.actions import TYPED_STAKE, action_of, stake_form
from cogs.games.craps.board import SLIP
from cogs.games.craps.words import OTHER_STAKE
from cogs.matches.play import match_of, open_privately, playing


@dataclass
class CrapsSlip(Feature):
    matches: Matches

    area = Area.GAMES

    @route(SLIP)
    async def open_slip(self, interaction: Interaction, match_id: str) -> None:
        hand = await self._hand(interaction, match_id)
        await open_privately(interaction, hand, slip.slip_card(hand, interaction.user.id))

    @route(slip.PAYOUTS)
    async def show_payouts(self, interaction: Interaction, match_id: str) -> None:
        await reply_privately(interaction, slip.payouts_card(await self._hand(interaction, match_id)))

    @route(slip.PICK)
    async def bet(self, interaction: Interaction, match_id: str, point: str, stake: str, _menu: str) -> None:
        bet = bet_called(picked(interaction))
        action = action_of(interaction, "bet", bet, int(stake), int(point))
        await self._play(interaction, match_id, action, lambda seat: slip.bet_receipt(seat, bet))

    @route(slip.TAKE_DOWN)
    async def take_down(self, interaction: Interaction, match_id: str) -> None:
        bet = None if (key := picked(interaction)) == slip.EVERYTHING else bet_called(key)
        notice = f"✅ **{bet.name}** is down." if bet else "✅ All that could come down is down."
        await self._play(interaction, match_id, action_of(interaction, "take_down", bet), lambda _: notice)

    @route(slip.SET_STAKE)
    async def choose_stake(self, interaction: Interaction, match_id: str) -> None:
        if (stake := picked(interaction)) == OTHER_STAKE:
            await interaction.response.send_modal(stake_form(match_id))
        else:
            await self._set_stake(interaction, match_id, int(stake))

    @route(TYPED_STAKE)
    async def type_stake(self, interaction: Interaction, match_id: str) -> None:
        digits = filled_in(interaction).strip().replace(",", "")
        await self._set_stake(interaction, match_id, int(digits) if digits.isdecimal() else None)

    @route(slip.PLAY)
    async def act(self, interaction: Interaction, match_id: str, action: str) -> None:
        notice = "✅ You have handed on the dice." if action == "hand_on" else "✅ You have fresh chips."
        await self._play(interaction, match_id, action_of(interaction, cast(ActionType, action)), lambda _: notice)

    async def _set_stake(self, interaction: Interaction, match_id: str, stake: int | None) -> None:
        action = action_of(interaction, "stake", stake=stake)
        await self._play(interaction, match_id, action, lambda seat: f"✅ Each bet is now **{seat.stake:,}**.")

    async def _play(self, interaction: Interaction, match_id: str, action: Action, tell: Callable[[Seat], str]) -> None:
        def receipt(hand: Snapshot[Table], _before: object) -> Card:
            return slip.slip_card(hand, action.player, tell(hand.view.seat(action.player)))

        try:
            async with playing(self.matches, interaction, ref := match_of(interaction, match_id), receipt) as presenter:
                await self.matches.act(ref, None, action, presenter)
        except Refusal as refusal:  # A menu that is not redrawn keeps showing the pick, as if it had been taken.
            hand = await self._hand(interaction, match_id)
            await reply_privately(interaction, slip.slip_card(hand, action.player, f"⚠️ {plain(str(refusal))}"))

    async def _hand(self, interaction: Interaction, match_id: str) -> Snapshot[Table]:
        matches = self.matches
        return await matches.look(await matches.latest(match_of(interaction, match_id)))
