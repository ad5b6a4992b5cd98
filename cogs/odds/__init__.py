"""/odds, and how lucky a roll was."""

from cogs.core.client import Client
from cogs.odds.commands import OddsCommand


async def setup(client: Client) -> None:
    await client.add_cog(OddsCommand(client))
