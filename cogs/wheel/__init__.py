"""/wheel, and the controls of its board."""

from cogs.core.client import Client
from cogs.wheel.commands import WheelCommands
from cogs.wheel.controls import WheelControls


async def setup(client: Client) -> None:
    await client.add_cog(WheelCommands(client))
    await client.add_cog(WheelControls(client))
