"""/wheel, and the controls of its board."""

from cogs.core.client import Client
from cogs.games.wheel.commands import WheelCommands
from cogs.games.wheel.controls import WheelControls


async def setup(client: Client) -> None:
    await client.add_cog(WheelCommands(client))
    await client.add_cog(WheelControls(client))
