"""/host: running arena nights, and putting things right."""

from cogs.core.client import Client
from cogs.host.commands import HostCommands
from cogs.host.schedule import ScheduleControls


async def setup(client: Client) -> None:
    for feature in (HostCommands, ScheduleControls):
        await client.add_cog(feature(client))
