"""Has the scheduler run nights and tournaments."""

from dataclasses import dataclass
from functools import partial

from bot.arena.venues.service import Venues
from bot.scheduler.service import Scheduler
from cogs.arena.venues.publisher import EventPublisher
from cogs.core.feature import Feature


@dataclass
class VenueJob(Feature):
    scheduler: Scheduler
    venues: Venues

    async def cog_load(self) -> None:
        self.scheduler.add(self.venues.job(partial(EventPublisher, self.client), self._is_present))

    def _is_present(self, server_id: int) -> bool:
        """The publisher reads channels and roles from the cache, which is full once the client is ready."""
        server = self.client.get_guild(server_id)
        return self.client.is_ready() and server is not None and not server.unavailable
