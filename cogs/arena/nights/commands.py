"""The buttons of a night: its board, its report, and the audience's vote."""

import discord

from bot.arena.duels.audience import Roleplay
from bot.arena.nights.service import Nights
from bot.arena.venues.venue import MissingPermission
from bot.core.errors import Refusal
from bot.matches.presenter import MatchRef
from bot.servers.service import Area, Settings
from cogs.arena.controls import PAIR_ME, VOTE
from cogs.arena.duels.joining import JoinCog, Seek
from cogs.arena.nights.cards import JOIN, LEAVE, PING_ME, TURN_REPORT, report_card
from cogs.core.cards import Card, defer, reply, reply_privately
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import turn_page
from cogs.core.roles import set_role
from cogs.core.text import bold, counted


class NightCog(Feature):
    joining: JoinCog
    nights: Nights
    roleplay: Roleplay
    settings: Settings

    area = Area.ARENA

    @route(JOIN)
    async def join(self, interaction: Interaction) -> None:
        await self.joining.run(interaction, Seek(at_once=False))

    @route(PAIR_ME)
    async def pair(self, interaction: Interaction) -> None:
        await self.joining.run(interaction, Seek(at_once=True))

    @route(LEAVE)
    async def leave(self, interaction: Interaction) -> None:
        await self.nights.leave(server_of(interaction), interaction.user.id)
        await reply_privately(interaction, Card("You are off the list."))

    @route(PING_ME)
    async def toggle_ping(self, interaction: Interaction) -> None:
        member, role_id = interaction.user, (await self.settings.of(server_of(interaction))).ping_role
        if role_id is None or not isinstance(member, discord.Member):
            raise Refusal("This server pings no role for its nights any more.")
        wanted = member.get_role(role_id) is None
        await defer(interaction)
        if not await set_role(self.client, member.guild, member.id, role_id, held=wanted):
            raise Refusal(f"{MissingPermission.ROLES.explanation} Tell a host.")
        text = "🔔 I will ping you when a night opens. Press again to stop." if wanted else "🔕 No more pings."
        await reply(interaction, Card(text), private=True)

    @route(TURN_REPORT)
    async def turn_report(self, interaction: Interaction, night_id: int, number: int) -> None:
        report = await self.nights.report(server_of(interaction), night_id)
        if report is None:
            raise Refusal("I have no record of that night.")
        await turn_page(interaction, report_card(report, number))

    @route(VOTE)
    async def vote(self, interaction: Interaction, ref: MatchRef, seat: int) -> None:
        name, missing, gold = await self.roleplay.vote(ref, interaction.user.id, seat)
        if missing > 0:
            await reply_privately(interaction, Card(f"Counted. {bold(name)} needs {counted(missing, 'more vote')}."))
        else:
            await reply(interaction, Card(f"🎭 The audience gives {bold(name)} **{gold} gp** for fine roleplay."))
