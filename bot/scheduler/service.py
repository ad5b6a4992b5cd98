"""The scheduler of all timed work. A feature adds a `Job`, and the loop in `cogs/scheduler` runs what is due."""

import logging
import math
from collections.abc import Awaitable, Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from bot.core.errors import Unavailable
from bot.db.protocols import Reader
from bot.db.store import Service

log = logging.getLogger(__name__)

RETRY_SECONDS = 30

Key = TypeVar("Key", bound=Hashable)
ServerFilter = Callable[[int], bool]
MAX_CACHE_SECONDS = 10
"""Another process may set a deadline too, when a member deletes their data through it."""


@dataclass(frozen=True, eq=False)
class Job(Generic[Key]):
    """One kind of timed work. A key names one piece of it, such as a match, and never runs twice at once."""

    name: str
    due: Callable[[], Awaitable[Iterable[Key]]]
    """Must be quick: all jobs are asked in turn, every second."""
    run: Callable[[Key], Awaitable[None]]
    """May be slow. It must check that there is still something to do, since time passes after `due`."""
    server_of: Callable[[Key], int | None]
    """A key waits while its server's shard is offline or another process's. With `None`, every process runs it."""
    can_run: ServerFilter = lambda _: True
    """Any further condition on the server."""
    poll_seconds: int = 0
    """The least time between calls of `due`, unless a key has failed."""
    retry_seconds: int = RETRY_SECONDS
    """How long a key waits after `run` has raised."""
    after_outage: Callable[[ServerFilter, int], Awaitable[None]] | None = None
    """Called with the time at which the database last worked, once it is back and before the job runs again."""
    after_disconnect: Callable[[ServerFilter, float, bool], Awaitable[None]] | None = None
    """Called with the arguments of `Scheduler.reconnect`, before the job runs for those servers."""


class Task(NamedTuple):
    job: Job[Any]
    key: Hashable
    server_id: int | None


@dataclass
class _Polling:
    database_worked_at: int
    outages_seen: int
    next_at: int = 0


class Scheduler(Service):
    def __post_init__(self) -> None:
        self._jobs: dict[Job[Any], _Polling] = {}
        self._claimed: set[Task] = set()
        self._retry_at: dict[Task, int] = {}
        self._failing: set[Task | Job[Any]] = set()
        """What has failed and not worked since. A lasting fault is logged once."""

    def add(self, job: Job[Any]) -> None:
        self._jobs[job] = _Polling(self._clock(), self._store.outages.count)

    async def claim_due(self, serves: ServerFilter) -> list[Task]:
        """Each task must be passed to `run` or `release`, and is not offered again until then."""
        tasks: list[Task] = []
        for job in list(self._jobs):
            if self._store.outages.cause and not await self._store.probe():
                break
            try:
                tasks += [task for task in await self._poll(job, serves) if self._is_ready(task, serves)]
            except Exception as error:
                self._log_once(job, error, f"{job.name} could not find what is due")
            else:
                self._failing.discard(job)
        self._claimed.update(tasks)
        return tasks

    async def reconnect(self, serves: ServerFilter, away: float, *, restarted: bool) -> None:
        """Call it before serving a shard that was offline for `away` seconds, or is new to this process."""
        for job in list(self._jobs):
            if job.after_disconnect:
                try:
                    await job.after_disconnect(serves, away, restarted)
                except Exception:
                    log.exception("%s could not catch up after a disconnection", job.name)

    def release(self, task: Task) -> None:
        self._claimed.remove(task)

    async def run(self, task: Task) -> None:
        job, polling = task.job, self._jobs[task.job]
        try:
            await job.run(task.key)
        except Exception as error:
            self._log_once(task, error, f"{job.name} failed for {task.key}")
            self._retry_at[task] = self._clock() + job.retry_seconds
            polling.next_at = min(polling.next_at, self._retry_at[task])
        else:
            self._retry_at.pop(task, None)
            self._failing.discard(task)
        finally:
            self.release(task)

    async def _poll(self, job: Job[Any], serves: ServerFilter) -> list[Task]:
        polling, outages = self._jobs[job], self._store.outages.count
        if job.after_outage and outages != polling.outages_seen:
            await job.after_outage(serves, polling.database_worked_at)
        now = self._clock()
        polling.database_worked_at, polling.outages_seen = now, outages
        # The upper bound is for a system clock that has been put back.
        if now < polling.next_at <= now + job.poll_seconds:
            return []
        keys = await job.due()
        polling.next_at = now + job.poll_seconds
        return [Task(job, key, job.server_of(key)) for key in dict.fromkeys(keys)]

    def _is_ready(self, task: Task, serves: ServerFilter) -> bool:
        if task in self._claimed or self._clock() < self._retry_at.get(task, 0):
            return False
        return task.server_id is None or (serves(task.server_id) and task.job.can_run(task.server_id))

    def _log_once(self, source: Task | Job[Any], error: Exception, message: str) -> None:
        """The store logs an outage itself."""
        if source not in self._failing and not isinstance(error, Unavailable):
            self._failing.add(source)
            log.error("%s, and will be tried again", message, exc_info=error)


class Deadlines(Service, Generic[Key]):
    """A job's `due` for a table of deadlines. It caches the earliest until the next transaction ends."""

    _due_by: Callable[[Reader, int], Awaitable[list[Key]]]
    _read_earliest: Callable[[Reader], Awaitable[int | None]]

    def __post_init__(self) -> None:
        self._earliest: int | None = None
        self._transactions = -1
        self._expires_at = -math.inf

    async def due(self) -> list[Key]:
        # Counted before the query, so that a deadline committed during it is seen next time.
        now, transactions = self._clock(), self._store.transactions
        if transactions != self._transactions or now >= self._expires_at:
            self._earliest = await self._read_earliest(self._store.reader)
            self._transactions, self._expires_at = transactions, now + MAX_CACHE_SECONDS
        if self._earliest is None or now < self._earliest:
            return []
        return await self._due_by(self._store.reader, now)
