"""/session and /check."""

from cogs.core.client import Client
from cogs.tabletop.checks.commands import CheckCog
from cogs.tabletop.sessions.commands import SessionCog
from cogs.tabletop.sessions.running import RunningControls
from cogs.tabletop.sessions.seating import SeatingControls


async def setup(client: Client) -> None:
    for feature in (SessionCog, SeatingControls, RunningControls, CheckCog):
        await client.add_cog(feature(client))
