"""The routes of buttons that more than one of the Arena's cogs shows."""

from discord import ButtonStyle

from cogs.core.cards import Control
from cogs.core.controls import button

FIGHT_NOW = "fight_now"
SHOP = "shop.front"
IMPROVE = "fighter.improve"
REPLAY = "replay.open"
PAIR_ME = "night.pair"
VOTE = "night.vote"
CHOOSE_BET = "bet.fights"
BRACKET = "tournament.bracket"


def fight_now_button() -> Control:
    return button("Fight now", FIGHT_NOW, ButtonStyle.success, emoji="⚔️")
