"""/roll, /r, /odds and /macro."""

from cogs.core.client import Client
from cogs.rolls.commands import DiceCog
from cogs.rolls.macros import MacrosCog
from cogs.rolls.odds import OddsCommand


async def setup(client: Client) -> None:
    for feature in (DiceCog, OddsCommand, MacrosCog):
        await client.add_cog(feature(client))
