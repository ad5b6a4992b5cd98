"""/roll, /r and /macro."""

from cogs.core.client import Client
from cogs.dice.commands import DiceCog
from cogs.dice.macros import MacrosCog


async def setup(client: Client) -> None:
    await client.add_cog(DiceCog(client))
    await client.add_cog(MacrosCog(client))
