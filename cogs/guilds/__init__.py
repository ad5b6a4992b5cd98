"""/guild: fighters who share a treasury."""

from cogs.core.client import Client
from cogs.guilds.commands import GuildCommands


async def setup(client: Client) -> None:
    await client.add_cog(GuildCommands(client))
