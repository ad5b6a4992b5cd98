"""The weekly night's card, and its buttons."""

from contextlib import suppress

from discord import ButtonStyle

from bot.arena.nights.rules import NightPhase
from bot.arena.nights.schedule import NO_SCHEDULE, Schedules
from bot.arena.nights.service import Nights, NoNight
from bot.servers.settings.service import Area, Settings
from cogs.arena.moderation.permissions import checked_host, permission_warnings
from cogs.core.cards import Card, Colour, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.controls import address, button, confirmation
from cogs.core.feature import Feature, route
from cogs.core.text import countdown, day_and_time, paragraphs, plain, role_mention

SKIP, PUT_BACK, NO_PING = "host.skip", "host.put_back", "host.no_ping"
ASK_TO_STOP, STOP = "host.stop", "host.stopped"


class ScheduleControls(Feature):
    nights: Nights
    schedules: Schedules
    settings: Settings

    area = Area.ARENA

    @route(SKIP)
    async def skip(self, interaction: Interaction, start: str) -> None:
        await self.schedules.skip(checked_host(interaction), int(start), skip=True)
        await self.show_schedule(interaction)

    @route(PUT_BACK)
    async def put_back(self, interaction: Interaction, start: str) -> None:
        await self.schedules.skip(checked_host(interaction), int(start), skip=False)
        await self.show_schedule(interaction)

    @route(NO_PING)
    async def stop_pinging(self, interaction: Interaction) -> None:
        await self.schedules.set_ping(checked_host(interaction), None, "no role")
        await self.show_schedule(interaction)

    @route(ASK_TO_STOP)
    async def ask_to_stop(self, interaction: Interaction) -> None:
        checked_host(interaction)
        question = "End the weekly night? One that is on plays out."
        await reply_privately(interaction, confirmation(question, "End it", STOP))

    @route(STOP)
    async def stop(self, interaction: Interaction) -> None:
        await self.schedules.stop(checked_host(interaction))
        await self.show_schedule(interaction)

    async def show_schedule(self, interaction: Interaction) -> None:
        server_id = server_of(interaction)
        upcoming = await self.schedules.upcoming(server_id)
        role_id = (await self.settings.of(server_id)).ping_role
        ping = "It pings no role."
        if role_id:
            ping = f"A night pings {role_mention(role_id)}, which members take with **Ping me**."
        no_ping = [button("Ping no role", NO_PING)] if role_id else []
        if upcoming is None:
            await reply_privately(interaction, Card(paragraphs(NO_SCHEDULE, ping if role_id else ""), rows=[no_ping]))
            return
        schedule, start, skipped = upcoming
        coming = []
        with suppress(NoNight):
            if (await self.nights.view(server_id)).phase is NightPhase.GATHERING:
                coming.append("**Tonight's is already gathering.** To call it off, use `/host close`.")
        if skipped:
            coming.append(f"Skipped: {day_and_time(skipped)}")
        coming.append(f"Next: **{day_and_time(start)}**, {countdown(start)}")
        here = schedule.place.channel_id == interaction.channel_id
        warnings = await permission_warnings(self.settings, interaction) if here else ""
        heading = f"{plain(str(schedule))}, in <#{schedule.place.channel_id}>.\n{ping}"
        text = paragraphs(heading, "\n".join(coming), warnings)
        if skipped:
            skip = button("Put it back", address(PUT_BACK, skipped))
        else:
            skip = button("Skip the next", address(SKIP, start))
        rows = [[skip, button("End the schedule", ASK_TO_STOP, ButtonStyle.danger)], no_ping]
        footer = "To change a part, give /host schedule just that option."
        await reply_privately(interaction, Card(text, "The weekly night", Colour.INFO, footer, rows))
