"""Where nights and tournaments are shown."""

from functools import partial

from cogs.arena.venues.publisher import EventPublisher
from cogs.core.client import Client


async def setup(client: Client) -> None:
    def is_present(server_id: int) -> bool:
        """The publisher reads channels and roles from the cache, which is full once the client is ready."""
        server = client.get_guild(server_id)
        return client.is_ready() and server is not None and not server.unavailable

    client.services.scheduler.add(client.services.venues.job(partial(EventPublisher, client), is_present))
