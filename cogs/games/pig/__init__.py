"""/pig, and the buttons of its games, reviews and leaderboard."""

from cogs.core.client import Client
from cogs.games.pig.commands import PigCommands, PigTable
from cogs.games.pig.review_controls import PigReviewControls


async def setup(client: Client) -> None:
    await client.add_cog(PigCommands(client))
    await client.add_cog(PigTable(client))
    await client.add_cog(PigReviewControls(client))
