"""/stats and /character."""

from cogs.characters.commands import CharactersCog
from cogs.core.client import Client


async def setup(client: Client) -> None:
    await client.add_cog(CharactersCog(client))
