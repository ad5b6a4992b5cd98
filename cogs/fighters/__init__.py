"""/fighter: a member's fighters between fights."""

from cogs.core.client import Client
from cogs.fighters.commands import FighterCommands


async def setup(client: Client) -> None:
    await client.add_cog(FighterCommands(client))
