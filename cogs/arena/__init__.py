"""The Arena: challenges, fights, bets, nights, replays, standings, and a newcomer's first fighter."""

from cogs.arena.bookmaker import Bookmaker
from cogs.arena.commands import ArenaCommands
from cogs.arena.gallery import Gallery
from cogs.arena.newcomer import Newcomer
from cogs.arena.nights.controls import NightControls
from cogs.arena.ring import Ring
from cogs.arena.standings import Standings
from cogs.core.client import Client


async def setup(client: Client) -> None:
    for feature in (ArenaCommands, Bookmaker, Gallery, Newcomer, NightControls, Ring, Standings):
        await client.add_cog(feature(client))
