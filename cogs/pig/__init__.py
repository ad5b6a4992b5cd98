"""/pig play, and the buttons of a game."""

from cogs.core.client import Client
from cogs.pig.commands import PigCommands, PigTable


async def setup(client: Client) -> None:
    await client.add_cog(PigCommands(client))
    await client.add_cog(PigTable(client))
