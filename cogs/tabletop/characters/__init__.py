"""/stats, /character and /cast."""

from cogs.core.client import Client
from cogs.tabletop.characters.casting import Spellcasting
from cogs.tabletop.characters.commands import CharactersCog
from cogs.tabletop.characters.tirae.builder import Builder
from cogs.tabletop.characters.tirae.upkeep import Upkeep


async def setup(client: Client) -> None:
    for feature in (CharactersCog, Builder, Upkeep, Spellcasting):
        await client.add_cog(feature(client))
