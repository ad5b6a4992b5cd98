"""The Arena: challenges, duels, replays, and a newcomer's first fighter."""

from cogs.arena.commands import ArenaCommands
from cogs.arena.gallery import Gallery
from cogs.arena.newcomer import Newcomer
from cogs.arena.ring import Ring
from cogs.core.client import Client


async def setup(client: Client) -> None:
    for feature in (ArenaCommands, Gallery, Newcomer, Ring):
        await client.add_cog(feature(client))
