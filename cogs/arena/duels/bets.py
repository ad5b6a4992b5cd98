"""Placing a bet: choosing a fight, and the private card that asks for the stake."""

from discord import ButtonStyle

from bot.arena.duels.audience import Bets, BetSlip
from bot.arena.rules.view import FightView
from bot.core import names
from bot.core.errors import Refusal
from bot.matches.presenter import MatchRef, Snapshot
from bot.servers.service import Area
from cogs.arena.controls import CHOOSE_BET
from cogs.arena.duels.cards import OPEN_SLIP, bet_buttons, headline
from cogs.arena.duels.scoreboard import odds
from cogs.core.boards import BoardPresenter
from cogs.core.cards import Card, Colour, reply_privately
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import Suggestions, address, button, filled_in, form, suggestions
from cogs.core.text import bold, paragraphs, plain
from cogs.matches.play import open_privately

QUICK_STAKES = (5, 10, 25, 50)
MAX_STAKE = 999_999_999
MAX_FIGHTS_SHOWN = 5


class BetCog(Feature):
    bets: Bets

    area = Area.ARENA

    @route(CHOOSE_BET)
    async def choose_fight(self, interaction: Interaction) -> None:
        await self.take_bet(interaction, None, None)

    @route(OPEN_SLIP)
    async def open_slip(self, interaction: Interaction, ref: MatchRef, side: int) -> None:
        slip = await self.bets.slip(ref, interaction.user.id, side)
        await open_privately(interaction, slip.match, _slip_card(slip, side))

    @route("bet.place")
    async def place(self, interaction: Interaction, ref: MatchRef, side: int, gold: int) -> None:
        def receipt(match: Snapshot[FightView], _: Snapshot[FightView] | None) -> Card:
            backed = match.view.fighters[side].stats.name
            return Card(paragraphs(f"You have **{gold} gp** on {bold(backed)}.", odds(match.view)))

        presenter = BoardPresenter(interaction.client.boards, interaction, receipt)
        await self.bets.place(ref, interaction.user.id, side, gold, presenter)

    @route("bet.other")
    async def ask_stake(self, interaction: Interaction, ref: MatchRef, side: int) -> None:
        id_, max_length = address("bet.typed", ref.id, side), len(str(MAX_STAKE))
        await interaction.response.send_modal(form("Your bet", id_, "Gold", min_length=1, max_length=max_length))

    @route("bet.typed")
    async def place_typed(self, interaction: Interaction, ref: MatchRef, side: int) -> None:
        typed = filled_in(interaction).lower().removesuffix("gp").strip()
        if not typed.isdecimal():
            raise Refusal("A stake is a whole number of gold pieces, such as 15.")
        await self.place(interaction, ref, side, int(typed))

    async def suggest_fighters(self, interaction: Interaction, typed: str) -> Suggestions:
        fights = await self._viewable_fights(interaction)
        return suggestions(names.matching(typed, (one.stats.name for match in fights for one in match.view.fighters)))

    async def take_bet(self, interaction: Interaction, fighter: str | None, gold: int | None) -> None:
        """Asks for whatever is left out."""
        fights = await self._viewable_fights(interaction)
        if not fights:
            raise Refusal("No fight takes bets just now. A ranked duel does from its announcement until it starts.")
        if fighter is None:
            await reply_privately(interaction, _fights_card(fights))
            return
        choices = [(match.ref, one) for match in fights for one in match.view.fighters]
        ref, backed = names.find(fighter, choices, lambda one: one[1].stats.name, missing="No open fight has a fighter")
        if gold:
            await self.place(interaction, ref, backed.side, gold)
        else:
            await self.open_slip(interaction, ref, backed.side)

    async def _viewable_fights(self, interaction: Interaction) -> list[Snapshot[FightView]]:
        fights = await self.bets.open_fights(server_of(interaction))
        return [match for match in fights if await interaction.client.places.may_view(interaction, match.placement)]


def _fights_card(fights: list[Snapshot[FightView]]) -> Card:
    shown = fights[:MAX_FIGHTS_SHOWN]
    text = paragraphs(*(f"**{headline(match.view)}**\n{odds(match.view) or 'No bets yet.'}" for match in shown))
    footer = "For the other fights, name a fighter in /arena bet." if len(fights) > MAX_FIGHTS_SHOWN else ""
    return Card(text, "Open for bets", Colour.CALL, footer, [bet_buttons(match) for match in shown])


def _slip_card(slip: BetSlip, side: int) -> Card:
    view, match_id = slip.match.view, slip.match.ref.id
    stakes = [gold for gold in QUICK_STAKES if gold <= slip.max_stake] or [slip.max_stake]
    prospect = f"As it stands, {stakes[0]} gp would come back as **{view.pool.would_return(side, stakes[0])} gp**."
    if not view.pool.on(1 - side):
        prospect = "If nobody bets against you, your stake just comes back."
    text = paragraphs(odds(view), f"{plain(slip.bettor.name)} can bet up to **{slip.max_stake} gp**, once. {prospect}")
    rows = [
        [button(f"{gold} gp", address("bet.place", match_id, side, gold), ButtonStyle.primary) for gold in stakes],
        [button("Another amount", address("bet.other", match_id, side))],
    ]
    return Card(text, f"Bet on {plain(view.fighters[side].stats.name)}", Colour.CALL, rows=rows)
