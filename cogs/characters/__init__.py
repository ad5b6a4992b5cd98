"""/stats, /character and /cast."""

from cogs.characters.casting import Spellcasting
from cogs.characters.commands import CharactersCog
from cogs.characters.tirae.builder import Builder
from cogs.characters.tirae.upkeep import Upkeep
from cogs.core.client import Client


async def setup(client: Client) -> None:
    for feature in (CharactersCog, Builder, Upkeep, Spellcasting):
        await client.add_cog(feature(client))
