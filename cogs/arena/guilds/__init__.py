"""/guild: fighters who share a treasury."""

from cogs.arena.guilds.commands import GuildCommands
from cogs.core.client import Client


async def setup(client: Client) -> None:
    await client.add_cog(GuildCommands(client))
