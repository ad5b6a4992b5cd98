"""/host: running arena nights, and putting things right."""

from cogs.arena.moderation.commands import HostCommands
from cogs.arena.moderation.schedule import ScheduleControls
from cogs.core.client import Client


async def setup(client: Client) -> None:
    for feature in (HostCommands, ScheduleControls):
        await client.add_cog(feature(client))
