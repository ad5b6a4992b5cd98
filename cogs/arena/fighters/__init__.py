"""/fighter and /shop: a member's fighters between fights."""

from cogs.arena.fighters.commands import FighterCommands
from cogs.arena.shop.commands import ShopCommands
from cogs.core.client import Client


async def setup(client: Client) -> None:
    for feature in (FighterCommands, ShopCommands):
        await client.add_cog(feature(client))
