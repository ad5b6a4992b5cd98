"""/backgammon, and the controls of its games."""

from cogs.backgammon.commands import BackgammonCommands, BackgammonTable
from cogs.core.client import Client


async def setup(client: Client) -> None:
    await client.add_cog(BackgammonCommands(client))
    await client.add_cog(BackgammonTable(client))
