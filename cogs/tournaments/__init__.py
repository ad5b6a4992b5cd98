"""/tournament, and a tournament's live board."""

from cogs.core.client import Client
from cogs.tournaments.commands import TournamentCommands


async def setup(client: Client) -> None:
    await client.add_cog(TournamentCommands(client))
