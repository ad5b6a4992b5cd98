"""/host: running arena nights, and putting things right."""

from cogs.core.client import Client
from cogs.host.commands import HostCommands


async def setup(client: Client) -> None:
    await client.add_cog(HostCommands(client))
