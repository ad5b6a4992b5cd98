"""/tournament, and a tournament's live board."""

from cogs.arena.tournaments.commands import TournamentCommands
from cogs.core.client import Client


async def setup(client: Client) -> None:
    await client.add_cog(TournamentCommands(client))
