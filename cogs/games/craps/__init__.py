"""/craps, its public board, and each player's private betting slip."""

from cogs.core.client import Client
from cogs.games.craps.commands import CrapsTable
from cogs.games.craps.slip_controls import CrapsSlip


async def setup(client: Client) -> None:
    await client.add_cog(CrapsTable(client))
    await client.add_cog(CrapsSlip(client))
