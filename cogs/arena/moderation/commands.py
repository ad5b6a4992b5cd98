"""The /host commands. None of them shows a fight, so a host cannot see secret moves."""

from contextlib import suppress
from typing import Literal

import discord
from discord import app_commands

from bot.arena.duels.audience import Roleplay
from bot.arena.moderation.rules import Act
from bot.arena.moderation.service import Moderation
from bot.arena.nights.host import NightHost
from bot.arena.nights.rules import NightPhase
from bot.arena.nights.schedule import WEEKDAYS, ScheduleChange, zones_like
from bot.arena.nights.service import Nights, NoNight
from bot.core.errors import Refusal
from bot.servers.service import Area, Settings
from cogs.arena.controls import ArenaSuggestions
from cogs.arena.moderation import cards
from cogs.arena.moderation.permissions import Reason, checked_host, host_of, permission_warnings, venue_of
from cogs.arena.nights.cards import report_card
from cogs.core.cards import Card, reply, reply_privately
from cogs.core.client import Interaction, route, server_of
from cogs.core.controls import Suggestions, confirmation, suggestions
from cogs.core.roles import require_assignable
from cogs.core.text import paragraphs

Hours = app_commands.Range[int, 1, 12]
Number = app_commands.Range[int, 1, 10_000]
Correction = app_commands.Range[int, -100_000, 100_000]
REASON_HELP = "Why, for the hosts' log"


async def suggest_zones(_: Interaction, typed: str) -> Suggestions:
    return suggestions(zones_like(typed))


class HostCog(ArenaSuggestions):
    moderation: Moderation
    night_host: NightHost
    nights: Nights
    roleplay: Roleplay
    settings: Settings

    area = Area.ARENA
    group = app_commands.Group(
        name="host", description="Host the Arena", default_permissions=discord.Permissions(manage_events=True)
    )

    @group.command(name="open", description="Open an arena night in this channel")
    @app_commands.describe(hours="How long it lasts, unless you close it sooner; 3 by default")
    async def open_night(self, interaction: Interaction, hours: Hours | None = None) -> None:
        act = await self.night_host.open(host_of(interaction), venue_of(interaction), hours)
        held_in = (await self.nights.view(server_of(interaction))).channel_id
        if held_in == interaction.channel_id:
            note = await permission_warnings(self.settings, interaction)
        else:
            note = f"It had gathered in <#{held_in}>."
        await _confirm_privately(interaction, act, note)

    @group.command(
        name="close",
        description="End the night. Fights in the rings play on, and the report follows",
        extras={"area": None},
    )
    @app_commands.describe(reason=REASON_HELP)
    async def close_night(self, interaction: Interaction, reason: Reason = "") -> None:
        await _confirm_privately(interaction, await self.night_host.close(host_of(interaction, reason)))

    @group.command(description="Set or change the weekly night. With no options: show it, skip a week or end it")
    @app_commands.describe(
        weekday="The day on which it starts",
        time="Such as 19:30 or 7:30 pm",
        timezone="Type a large city near you",
        hours="How long it lasts; 3 at first",
        role="A plain role to ping, which members can take for themselves",
        here="Move it to this channel",
    )
    @app_commands.choices(weekday=[app_commands.Choice(name=day, value=day) for day in WEEKDAYS])
    @app_commands.autocomplete(timezone=suggest_zones)
    async def schedule(
        self,
        interaction: Interaction,
        weekday: str | None = None,
        time: str | None = None,
        timezone: str | None = None,
        hours: Hours | None = None,
        role: discord.Role | None = None,
        here: bool = False,
    ) -> None:
        host = host_of(interaction)
        if role:
            require_assignable(interaction, role, to_anyone=True)
        change = ScheduleChange(WEEKDAYS.index(weekday) if weekday else None, time, timezone, hours)
        if here or change != ScheduleChange():
            old = None if here else await self.night_host.upcoming(host.server_id)
            await self.night_host.set_schedule(host, old.schedule.place if old else venue_of(interaction), change)
        if role:
            await self.night_host.set_ping(host, role.id, role.name)
        await self._show_schedule(interaction)

    @group.command(name="next", description="Call a fight now, even with no ring free or in the last half hour")
    @app_commands.describe(fight="Its number; the first on the list by default", reason=REASON_HELP)
    async def call_next(self, interaction: Interaction, fight: Number | None = None, reason: Reason = "") -> None:
        act = await self.night_host.call_next(host_of(interaction, reason), fight)
        note = "-# If either is in another fight or a running tournament, it waits for that."
        await _confirm_privately(interaction, act, note)

    @group.command(description="Move a fight up or down the list")
    @app_commands.describe(fight="Its number", place="1 makes it the next", reason=REASON_HELP)
    async def move(self, interaction: Interaction, fight: Number, place: Number, reason: Reason = "") -> None:
        await _confirm_privately(interaction, await self.night_host.move(host_of(interaction, reason), fight, place))

    @group.command(description="Set conditions for the fights that are still to be called")
    @app_commands.describe(
        fight="The number of one fight; all of tonight's by default",
        start="The range at which fights start",
        specs="Whether items and powers may be brought",
        classic="Fighters must count their own missiles and spell points",
        late="Go on calling fights in the last half hour",
        reason=REASON_HELP,
    )
    async def conditions(
        self,
        interaction: Interaction,
        fight: Number | None = None,
        start: Literal["Missile range", "Melee range"] | None = None,
        specs: bool | None = None,
        classic: bool | None = None,
        late: bool | None = None,
        reason: Reason = "",
    ) -> None:
        wanted = {
            "start_at_melee": None if start is None else start == "Melee range",
            "no_specs": None if specs is None else not specs,
            "classic": classic,
            "late_fights": late,
        }
        changes = {name: on for name, on in wanted.items() if on is not None}
        act = await self.night_host.set_conditions(host_of(interaction, reason), fight, changes)
        await _confirm_privately(interaction, act)

    @group.command(description="Cancel a fight, with all fees and bets returned, or take it off the list")
    @app_commands.describe(fighter="Either fighter", reason="Why. The fighters see this")
    @app_commands.autocomplete(fighter=ArenaSuggestions.suggest_fighters)
    async def cancel(self, interaction: Interaction, fighter: str, reason: Reason) -> None:
        named = await self.fighters.named(server_of(interaction), fighter)
        await _announce(interaction, await self.moderation.cancel(host_of(interaction, reason), named))

    @group.command(description="Give the roleplay purse for a member's last ranked fight")
    @app_commands.describe(member="Who played the part well", gold="The least allowed by default", reason="What for")
    async def award(
        self, interaction: Interaction, member: discord.User, gold: int | None = None, reason: Reason = ""
    ) -> None:
        await _announce(interaction, await self.roleplay.award(host_of(interaction, reason), member.id, gold))

    @group.command(description="Warn a member in this channel, and perhaps bar them from all but sparring")
    @app_commands.describe(member="Whom", reason="Why. The channel sees this", bar_days="How long a bar; 0 lifts one")
    async def warn(
        self,
        interaction: Interaction,
        member: discord.User,
        reason: Reason,
        bar_days: app_commands.Range[int, 0, 365] | None = None,
    ) -> None:
        await _announce(interaction, await self.moderation.warn(host_of(interaction, reason), member.id, bar_days))

    @group.command(description="Correct a fighter's gold or points")
    @app_commands.describe(
        fighter="Whose",
        reason="Why. The channel sees this",
        gold="To add, or below 0 to take away",
        points="Rank points to add, or below 0 to take away",
        clear_style="Remove the fighter's portrait and lines",
    )
    @app_commands.autocomplete(fighter=ArenaSuggestions.suggest_fighters)
    async def adjust(
        self,
        interaction: Interaction,
        fighter: str,
        reason: Reason,
        gold: Correction = 0,
        points: app_commands.Range[int, -1000, 1000] = 0,
        clear_style: bool = False,
    ) -> None:
        host, named = host_of(interaction, reason), await self.fighters.named(server_of(interaction), fighter)
        await _announce(interaction, await self.moderation.adjust(host, named, gold, points, clear_style=clear_style))

    @group.command(description="The report of tonight so far, or of the last night")
    @app_commands.describe(share="Show the channel")
    async def report(self, interaction: Interaction, share: bool = False) -> None:
        report = await self.nights.report(server_of(interaction))
        if report is None:
            raise Refusal("This server has had no arena night yet. /host open starts one.")
        await reply(interaction, report_card(report), private=not share)

    @group.command(description="What hosts have done, and why")
    @app_commands.describe(member="Only the acts by or about this member")
    async def log(self, interaction: Interaction, member: discord.User | None = None) -> None:
        await self._show_log(interaction, member.id if member else 0, 0)

    @route(cards.TURN_LOG)
    async def turn_log(self, interaction: Interaction, member_id: int, number: int) -> None:
        checked_host(interaction)
        await self._show_log(interaction, member_id, number)

    @route(cards.SKIP)
    async def skip_week(self, interaction: Interaction, start: int) -> None:
        await self.night_host.skip_week(checked_host(interaction), start, skip=True)
        await self._show_schedule(interaction)

    @route(cards.PUT_BACK)
    async def put_back(self, interaction: Interaction, start: int) -> None:
        await self.night_host.skip_week(checked_host(interaction), start, skip=False)
        await self._show_schedule(interaction)

    @route(cards.NO_PING)
    async def stop_pinging(self, interaction: Interaction) -> None:
        await self.night_host.set_ping(checked_host(interaction), None, "no role")
        await self._show_schedule(interaction)

    @route(cards.ASK_TO_STOP)
    async def ask_to_stop(self, interaction: Interaction) -> None:
        checked_host(interaction)
        question = "End the weekly night? One that is on plays out."
        await reply_privately(interaction, confirmation(question, "End it", cards.STOP))

    @route(cards.STOP)
    async def stop_schedule(self, interaction: Interaction) -> None:
        await self.night_host.stop_schedule(checked_host(interaction))
        await self._show_schedule(interaction)

    async def _show_schedule(self, interaction: Interaction) -> None:
        server_id = server_of(interaction)
        upcoming = await self.night_host.upcoming(server_id)
        role_id = (await self.settings.of(server_id)).ping_role
        is_gathering, warnings = False, ""
        if upcoming:
            with suppress(NoNight):
                is_gathering = (await self.nights.view(server_id)).phase is NightPhase.GATHERING
            if upcoming.schedule.place.channel_id == interaction.channel_id:
                warnings = await permission_warnings(self.settings, interaction)
        await reply_privately(interaction, cards.schedule_card(upcoming, role_id, is_gathering, warnings))

    async def _show_log(self, interaction: Interaction, member_id: int, number: int) -> None:
        page = await self.moderation.log(server_of(interaction), member_id, number)
        await reply_privately(interaction, cards.log_card(page, member_id))


async def _confirm_privately(interaction: Interaction, act: Act, note: str = "") -> None:
    """The night's board already shows the act's effect to everyone else."""
    await reply(interaction, Card(paragraphs(cards.act_text(act), note)), private=True)


async def _announce(interaction: Interaction, act: Act) -> None:
    """An act on a member is public, and pings them."""
    await reply(interaction, Card(cards.act_text(act), pings=[act.member_id] if act.member_id else []))
