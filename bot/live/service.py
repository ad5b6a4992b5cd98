"""Keeps track of which live cards are behind their stored state."""

from functools import partial

from bot.core.retry import retry_until_available
from bot.db.store import Service
from bot.live import repo
from bot.live.delivery import GIVE_UP_SECONDS, Backlog, LiveRef, LiveRow

OVERDUE_SECONDS = 10
"""A change this old is shown by the scheduler. An interaction is quicker, even if its token times out first."""


class LiveMessages(Service):
    def __post_init__(self) -> None:
        self.backlog: Backlog[LiveRef] = Backlog(self._clock)

    async def get(self, ref: LiveRef) -> LiveRow | None:
        return await repo.get(self._store.reader, ref)

    async def unshown(self) -> list[LiveRef]:
        """Leaves out the cards that have waited too long. Those catch up when a member next uses them."""
        return await retry_until_available(partial(repo.unshown, self._store.reader, self._clock() - GIVE_UP_SECONDS))

    async def overdue(self) -> list[LiveRef]:
        """Finds the changes that no interaction shows, such as a member's deletion, which any process may make."""
        now = self._clock()
        return await repo.unshown(self._store.reader, now - GIVE_UP_SECONDS, until=now - OVERDUE_SECONDS)

    async def mark_shown(self, row: LiveRow, message_id: int | None) -> None:
        """Store the card's `message_id`, if any. It waits out an outage, or the card would be posted again."""

        async def save() -> None:
            async with self._store.transaction(row.ref.server_id) as tx:
                await repo.mark_shown(tx, row, message_id)

        await retry_until_available(save)
