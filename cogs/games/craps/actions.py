"""A click as an action of the rules."""

import discord

from bot.games.craps.rules.bets import Bet
from bot.games.craps.rules.state import MAX_BET, Action, ActionType
from cogs.core.client import Interaction
from cogs.core.controls import address, form
from cogs.matches.play import player_name

TYPED_STAKE = "craps.typed"


def action_of(
    interaction: Interaction,
    type_: ActionType,
    bet: Bet | None = None,
    stake: int | None = None,
    point: int | None = None,
) -> Action:
    """Each carries the member's name, since almost any of them can take a seat."""
    return Action(type_, interaction.user.id, player_name(interaction), bet, stake, point)


def stake_form(match_id: str) -> discord.ui.Modal:
    label = f"Chips for each bet, up to {MAX_BET:,}"
    return form("Your stake", address(TYPED_STAKE, match_id), label, shortest=1, longest=10, example="12")
