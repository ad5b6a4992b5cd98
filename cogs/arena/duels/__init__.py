"""The Arena: challenges, fights, bets, nights, replays, standings, and a newcomer's first fighter."""

from cogs.arena.duels.bets import BetControls
from cogs.arena.duels.commands import ArenaCommands
from cogs.arena.duels.controls import Ring
from cogs.arena.duels.newcomer import Newcomer
from cogs.arena.duels.replay_controls import ReplayControls
from cogs.arena.nights.controls import NightControls
from cogs.arena.standings import Standings
from cogs.core.client import Client


async def setup(client: Client) -> None:
    for feature in (ArenaCommands, BetControls, ReplayControls, Newcomer, NightControls, Ring, Standings):
        await client.add_cog(feature(client))
