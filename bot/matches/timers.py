"""The scheduler's job for matches. Their deadlines are rows, so a restart loses none."""

import asyncio
import logging
import math
from collections.abc import Callable
from functools import partial

from bot.core.errors import DAMAGE, Unavailable
from bot.core.retry import retry_until_available
from bot.core.workers.fair_queue import Requester, on_behalf_of
from bot.db.store import Service
from bot.live.delivery import Undelivered
from bot.matches import repo
from bot.matches.presenter import MatchRef, Presenter
from bot.matches.service import Matches
from bot.matches.storage import Unreadable
from bot.scheduler.service import Deadlines, Job, ServerFilter

log = logging.getLogger(__name__)

SHORT_OUTAGE_SECONDS = 15
REDRAWS_AT_ONCE = 8


class MatchTimers(Service):
    _matches: Matches

    def __post_init__(self) -> None:
        self._deadlines = Deadlines(self._store, self._clock, repo.due_by, repo.next_deadline)

    def job(self, presenter: Callable[[], Presenter]) -> Job[MatchRef]:
        return Job(
            "A match's timer",
            due=self._due,
            run=lambda ref: self._expire(ref, presenter()),
            server_of=lambda ref: ref.server_id,
            after_outage=self._pause_turns,
        )

    async def _due(self) -> list[MatchRef]:
        """A match in the backlog waits for its next try, whatever its deadline."""
        backlog = self._matches.backlog
        refs = await self._deadlines.due() + self._matches.pictures.arrived()
        return [ref for ref in refs if ref not in backlog] + backlog.due()

    async def _expire(self, ref: MatchRef, presenter: Presenter) -> None:
        try:
            with on_behalf_of(Requester(ref.server_id)):
                await self._expire_or_repair(ref, presenter)
        except Exception:
            self._matches.backlog.add(ref, Undelivered())  # Pause the turn, since its players cannot move either.
            raise

    async def _expire_or_repair(self, ref: MatchRef, presenter: Presenter) -> None:
        try:
            await self._matches.expire(ref, presenter)
        except DAMAGE:
            if not await self._matches.repair(ref, presenter):
                raise

    async def _pause_turns(self, serves: ServerFilter, since: int) -> None:
        """Nobody could move while the database was down, so the turns get that time back."""
        for ref in await self._hit_by_outage(serves, self._clock() - since):
            if ref not in self._matches.backlog:
                self._matches.backlog.add(ref, Undelivered(), paused_at=since)

    async def restart_turns(self, serves: ServerFilter, away: float, *, restarted: bool = False) -> list[MatchRef]:
        """Give the turns back the `away` seconds in which nobody could reach us. Returns the boards to redraw."""
        paused_at = self._clock() - away
        # A process that stopped may have left any board behind its match, however short the gap.
        live = await retry_until_available(partial(self._hit_by_outage, serves, math.inf if restarted else away))
        for ref in live:
            try:
                await retry_until_available(partial(self._matches.storage.resume_turn, ref, paused_at))
            except Unreadable:
                continue  # Its timer calls it off.
            except Exception:
                log.exception("Could not resume the turn of match %s", ref.id)
        unshown = await retry_until_available(partial(repo.with_unshown_end, self._store.reader))
        return [ref for ref in unshown if serves(ref.server_id)] + live

    async def _hit_by_outage(self, serves: ServerFilter, seconds: float) -> list[MatchRef]:
        """A short outage matters only to a turn that is nearly over."""
        horizon = self._clock() + SHORT_OUTAGE_SECONDS if seconds <= SHORT_OUTAGE_SECONDS else None
        return [ref for ref in await repo.due_by(self._store.reader, horizon) if serves(ref.server_id)]

    async def redraw(self, refs: list[MatchRef], presenter: Callable[[], Presenter]) -> None:
        """A few at a time, since a match takes no clicks while its redraw waits behind Discord's rate limit."""
        queue = iter(refs)

        async def work() -> None:
            for ref in queue:
                try:
                    with on_behalf_of(Requester(ref.server_id)):
                        await self._matches.show(ref, presenter())
                except Exception as error:
                    if not isinstance(error, Unreadable | Unavailable):  # These are logged where they are raised.
                        log.exception("Could not redraw match %s", ref.id)
                    self._matches.backlog.add(ref, Undelivered())

        await asyncio.gather(*(work() for _ in range(REDRAWS_AT_ONCE)))
