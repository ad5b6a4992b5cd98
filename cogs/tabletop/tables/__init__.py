"""/table."""

from cogs.core.client import Client
from cogs.tabletop.tables.commands import TablesCog


async def setup(client: Client) -> None:
    await client.add_cog(TablesCog(client))
