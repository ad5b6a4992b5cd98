"""The /wheel command: it sets up a wheel, or brings back the board of one that has scrolled away."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.core.errors import Refusal
from bot.core.names import tidy
from bot.games.wheel.rules.game import MAX_AMOUNT
from bot.games.wheel.rules.state import Action, Member, Tally
from bot.games.wheel.service import Wheels, read_forfeits
from bot.matches.presenter import MatchRef
from bot.matches.service import Matches
from bot.servers.settings.service import Area
from cogs.core.cards import Card, Colour, reply
from cogs.core.client import Interaction, server_of
from cogs.core.controls import Option, menu, picked
from cogs.core.feature import Feature, route
from cogs.core.messages import place_of
from cogs.core.text import paragraphs
from cogs.games.wheel.wording import ONLY_A_TALLY, title_of
from cogs.matches.play import match_of, opener, player_name

BRING_BACK = "wheel.bring_back"
DEFAULT_DAYS = 30

_HOW_TO = paragraphs(
    "Members pledge on forfeits. Once the minimum is pledged, a volunteer spins, and does the forfeit that comes up."
    f" Only the pledges on that one are owed. {ONLY_A_TALLY}",
    "No wheel is open in this channel. To set one up:\n"
    "`/wheel forfeits: Pie in the face, Sing a song, Ice bucket minimum: 50 unit: push-ups`",
)


@dataclass
class WheelCommands(Feature):
    matches: Matches
    wheels: Wheels

    area = Area.GAMES

    @app_commands.command(description="A wheel of forfeits: members pledge, and a volunteer spins")
    @app_commands.describe(
        forfeits="2 to 12, with commas or semicolons between. Leave out to bring back this channel's wheel",
        minimum="How much must be pledged in all before the spin. Any pledge will do by default",
        volunteer="Ask this member to spin. By default anyone may volunteer",
        title="What it is for",
        unit="What is pledged, such as push-ups, points or gp. Never real money",
        days=f"How long it stays open, {DEFAULT_DAYS} by default",
    )
    async def wheel(
        self,
        interaction: Interaction,
        forfeits: app_commands.Range[str, 1, 1200] | None = None,
        minimum: app_commands.Range[int, 1, MAX_AMOUNT] | None = None,
        volunteer: discord.User | None = None,
        title: app_commands.Range[str, 1, 60] | None = None,
        unit: app_commands.Range[str, 1, 12] | None = None,
        days: app_commands.Range[int, 1, 365] | None = None,
    ) -> None:
        if forfeits is None:
            if any((minimum, volunteer, title, unit, days)):
                raise Refusal("A new wheel needs its forfeits too, as in: Pie in the face, Sing a song, Ice bucket")
            await self._find(interaction)
            return
        if volunteer and volunteer.bot:
            raise Refusal("A bot cannot take a forfeit. Name a member, or leave the volunteer out.")
        tally = Tally(
            organiser=Member(interaction.user.id, player_name(interaction)),
            forfeits=read_forfeits(forfeits),
            minimum=minimum or 1,
            days=days or DEFAULT_DAYS,
            title=tidy(title or ""),
            unit=tidy(unit or ""),
            invited=volunteer.id if volunteer else None,
        )
        await self.wheels.open(server_of(interaction), place_of(interaction), tally, opener(interaction))

    @route(BRING_BACK)
    async def bring_back_picked(self, interaction: Interaction) -> None:
        await self._bring_back(interaction, match_of(interaction, picked(interaction)))

    async def _find(self, interaction: Interaction) -> None:
        wheels = await self.wheels.open_in(server_of(interaction), place_of(interaction).channel_id)
        if len(wheels) == 1:
            await self._bring_back(interaction, wheels[0].ref)
        elif wheels:
            options = [Option(str(one.ref.id), title_of(one.view), ", ".join(one.view.forfeits)) for one in wheels]
            rows = [[menu("Bring back a board", BRING_BACK, options)]]
            await reply(interaction, Card(f"{len(wheels)} wheels are open in this channel.", rows=rows), private=True)
        else:
            await reply(interaction, Card(_HOW_TO, "🎡 Wheel of forfeits", Colour.INFO), private=True)

    async def _bring_back(self, interaction: Interaction, ref: MatchRef) -> None:
        repost = Action("repost", Member(interaction.user.id, player_name(interaction)))
        await self.matches.act(ref, None, repost, opener(interaction))
