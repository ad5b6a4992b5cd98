"""A job's way: past the limits, through the queue and onto a worker."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar, TypeVarTuple

from bot.core.workers.fair_queue import FairQueue
from bot.core.workers.limits import Limits, Load
from bot.core.workers.process import Worker
from bot.core.workers.requester import Priority, current_requester

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

POOL_SIZE = 3
"""One member can have two: one for a slow job, and one for the rest."""


class Workers:
    """Each job counts against `current_requester`. No process starts until a job needs it."""

    def __init__(self, size: int = POOL_SIZE) -> None:
        self._workers = [Worker() for _ in range(size)]
        self._queue = FairQueue(size)
        self._limits = Limits()
        self._reserved: set[asyncio.Task[Any] | None] = set()
        self._running: set[asyncio.Task[Any]] = set()

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        """Take a place before fetching `size` bytes for a job, or raise `Busy`. The task's jobs then use it."""
        task = asyncio.current_task()
        is_first = task not in self._reserved
        with self._limits.hold(current_requester.get(), Load(jobs=int(is_first), size=size)):
            self._reserved.add(task)
            try:
                yield
            finally:
                if is_first:
                    self._reserved.remove(task)

    async def run(
        self,
        job: Callable[[*Arguments], Result],
        *arguments: *Arguments,
        seconds: float,
        priority: Priority = Priority.NORMAL,
    ) -> Result:
        """Raises what the job raises, or `Unfinished`, of which `Busy` is the kind that comes at once.

        The seconds count from when a worker takes the job. The job must be a module's own function, and its arguments
        and result must pickle.
        """
        requester, is_slow = current_requester.get(), priority is Priority.SLOW
        load = Load(jobs=int(asyncio.current_task() not in self._reserved), slow_jobs=int(is_slow))
        with nullcontext() if priority is Priority.ESSENTIAL else self._limits.hold(requester, load):
            worker = await self._queue.acquire(requester, priority)
            running = asyncio.create_task(self._workers[worker].run(job, arguments, seconds, in_spare_time=is_slow))
            self._running.add(running)
            running.add_done_callback(lambda _: self._finish(running, worker))
            # A cancelled caller leaves the job to finish. Stopping it would cost the next member a new process.
            await asyncio.wait([running])
            return running.result()

    async def close(self) -> None:
        """Ends the workers, busy or not. Every job that is left raises `Unfinished`."""
        await asyncio.gather(*(worker.close() for worker in self._workers))
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finish(self, running: asyncio.Task[Any], worker: int) -> None:
        self._running.remove(running)
        self._queue.release(worker)
        if not running.cancelled():
            running.exception()  # Or asyncio would log it when the caller has gone.
