"""/session and /check."""

from cogs.core.client import Client
from cogs.session.check import CheckCog
from cogs.session.commands import SessionCog
from cogs.session.running import RunningControls
from cogs.session.seating import SeatingControls


async def setup(client: Client) -> None:
    for feature in (SessionCog, SeatingControls, RunningControls, CheckCog):
        await client.add_cog(feature(client))
