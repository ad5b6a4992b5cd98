"""The /tournament commands and their buttons."""

from typing import Literal

from discord import app_commands

from bot.arena.rules.state import Terms
from bot.arena.rulesets.service import Rulesets
from bot.arena.tournaments.brackets import Format
from bot.arena.tournaments.rules import Stage, TournamentOptions
from bot.arena.tournaments.service import Tournaments, power_choices
from bot.core import names
from bot.servers.service import Area, Settings
from cogs.arena.controls import BRACKET
from cogs.arena.duels.joining import Enter, JoinCog
from cogs.arena.moderation.cards import act_text
from cogs.arena.moderation.permissions import Reason, checked_host, permission_warnings, venue_of
from cogs.arena.tournaments.cards import CHECK_IN, ENTER, FORMATS, LEAVE, enter_button, tournament_board
from cogs.arena.venues.signup import require_tournament_viewable
from cogs.core.cards import Card, defer, replace, reply, reply_privately
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import Suggestions, address, confirmation, suggestions
from cogs.core.text import bold, paragraphs

GIVE_UP = "tournament.give_up"
MINUTES_IN_A_WEEK = 7 * 24 * 60


class TournamentCog(Feature):
    joining: JoinCog
    rulesets: Rulesets
    settings: Settings
    tournaments: Tournaments

    area = Area.ARENA
    group = app_commands.Group(name="tournament", description="Tournaments for a prize and a Tournament Power")

    async def suggest_powers(self, interaction: Interaction, typed: str) -> Suggestions:
        rules = await self.rulesets.of(server_of(interaction))
        return suggestions(names.matching(typed, power_choices(rules)))

    @group.command(description="Call a tournament in this channel (hosts)")
    @app_commands.describe(
        name="What it is called",
        format_="Elimination takes 3 to 64, and is the default. Round robin takes 3 to 8",
        fee="In gold; the least allowed by default",
        per_match="Take the fee for each match, not once",
        minutes="How long until it starts; 30 by default",
        power="The Tournament Power for the winner",
        start="The range at which fights start",
        specs="Whether items and powers may be brought",
        classic="Fighters must count their own missiles and spell points",
    )
    @app_commands.rename(format_="format")
    @app_commands.choices(format_=[app_commands.Choice(name=name, value=key.value) for key, name in FORMATS.items()])
    @app_commands.autocomplete(power=suggest_powers)
    async def create(
        self,
        interaction: Interaction,
        name: str,
        format_: str = Format.ELIMINATION.value,
        fee: int | None = None,
        per_match: bool = False,
        minutes: app_commands.Range[int, 1, MINUTES_IN_A_WEEK] = 30,
        power: str | None = None,
        start: Literal["Missile range", "Melee range"] | None = None,
        specs: bool = True,
        classic: bool = False,
    ) -> None:
        host = checked_host(interaction)
        lowest_fee, _ = (await self.rulesets.of(host.server_id)).economy.tournament_fee
        pace = (await self.settings.of(host.server_id)).roleplay_pace
        terms = Terms(roleplay_pace=pace, start_at_melee=start == "Melee range", no_specs=not specs, classic=classic)
        options = TournamentOptions(name, Format(format_), lowest_fee if fee is None else fee, per_match, terms=terms)
        act = await self.tournaments.create(host, venue_of(interaction), options, minutes, power)
        warnings = await permission_warnings(self.settings, interaction, pictures=True)
        await reply(interaction, Card(paragraphs(act_text(act), warnings)), private=True)

    @group.command(description="Open the check-in now or, if it is open, start now (hosts)")
    async def start(self, interaction: Interaction) -> None:
        act = await self.tournaments.start_early(checked_host(interaction))
        await reply(interaction, Card(act_text(act)), private=True)

    @group.command(description="Cancel the tournament, and return every fee (hosts)", extras={"area": None})
    @app_commands.describe(reason="Why. The channel sees this")
    async def cancel(self, interaction: Interaction, reason: Reason) -> None:
        await reply(interaction, Card(act_text(await self.tournaments.cancel(checked_host(interaction, reason)))))

    @group.command(description="Enter your active fighter, or check in")
    async def join(self, interaction: Interaction) -> None:
        await self.joining.run(interaction, Enter())

    @group.command(description="Leave the tournament. Before it starts, your fee comes back", extras={"area": None})
    async def leave(self, interaction: Interaction) -> None:
        await self.ask_to_leave(interaction, 0)

    @group.command(description="The draw and the results of the latest tournament")
    @app_commands.describe(share="Show the channel")
    async def bracket(self, interaction: Interaction, share: bool = False) -> None:
        await self._show(interaction, None, share=share)

    @route(ENTER)
    async def enter(self, interaction: Interaction, tournament_id: int) -> None:
        await self.joining.run(interaction, Enter(tournament_id))

    @route(CHECK_IN)
    async def check_in(self, interaction: Interaction, tournament_id: int) -> None:
        """Unlike entering, this must never cost anything."""
        view = await self.tournaments.view(server_of(interaction), tournament_id)
        if view.state.stage is Stage.CHECK_IN and not view.state.entry_of(interaction.user.id):
            await reply_privately(interaction, Card("You have not entered yet.", rows=[[enter_button(view)]]))
        else:
            await self.enter(interaction, tournament_id)

    @route(BRACKET)
    async def show_bracket(self, interaction: Interaction, tournament_id: int) -> None:
        await self._show(interaction, tournament_id)

    @route(LEAVE)
    async def ask_to_leave(self, interaction: Interaction, tournament_id: int) -> None:
        view = await self.tournaments.view(server_of(interaction), tournament_id)
        if view.state.stage is Stage.RUNNING and view.state.still_has(interaction.user.id):
            question = "Your matches become walkovers, and your fee stays in the pot."
            await reply_privately(interaction, confirmation(question, "Yes, leave", address(GIVE_UP, view.id)))
        else:
            await self.give_up(interaction, view.id)

    @route(GIVE_UP)
    async def give_up(self, interaction: Interaction, tournament_id: int) -> None:
        left = await self.tournaments.leave(server_of(interaction), interaction.user.id, tournament_id)
        refund = "" if left.bracket or left.options.fee_per_match else " Your fee is returned."
        await reply_privately(interaction, Card(f"You have left {bold(left.options.name)}.{refund}"))

    async def _show(self, interaction: Interaction, tournament_id: int | None, *, share: bool = False) -> None:
        await require_tournament_viewable(self.tournaments, interaction, tournament_id, share=share)
        view = await self.tournaments.view(server_of(interaction), tournament_id)
        # The picture may wait for a worker for longer than Discord waits for an answer.
        await defer(interaction, private=not share, thinking=True)
        await replace(interaction, tournament_board(await self.tournaments.with_picture(view)))
