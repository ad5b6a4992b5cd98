"""/drill, and the buttons of its boards and personal bests."""

from cogs.core.client import Client
from cogs.games.drill.commands import DrillBoard, DrillCommands


async def setup(client: Client) -> None:
    await client.add_cog(DrillCommands(client))
    await client.add_cog(DrillBoard(client))
