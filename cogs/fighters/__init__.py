"""/fighter and /shop: a member's fighters between fights."""

from cogs.core.client import Client
from cogs.fighters.commands import FighterCommands
from cogs.fighters.shop import ShopCommands


async def setup(client: Client) -> None:
    for feature in (FighterCommands, ShopCommands):
        await client.add_cog(feature(client))
