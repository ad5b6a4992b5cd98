"""/roll, /r, /odds and /macro."""

from cogs.core.client import Client
from cogs.dice.commands import DiceCog
from cogs.dice.macros import MacrosCog
from cogs.dice.odds import OddsCommand


async def setup(client: Client) -> None:
    for feature in (DiceCog, OddsCommand, MacrosCog):
        await client.add_cog(feature(client))
