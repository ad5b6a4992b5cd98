"""/backgammon, and the controls of its games."""

from cogs.core.client import Client
from cogs.games.backgammon.commands import BackgammonCommands, BackgammonTable


async def setup(client: Client) -> None:
    await client.add_cog(BackgammonCommands(client))
    await client.add_cog(BackgammonTable(client))
