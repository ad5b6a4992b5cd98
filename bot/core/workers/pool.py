"""The pool of workers, and the limits on how much may wait for it: from one member, one server and in total."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from bot.core.workers.fair_queue import FairQueue, Priority, Requester, current_requester
from bot.core.workers.process import JobFailed, Worker

MB = 2**20


class WorkersBusy(JobFailed):
    """A job was refused because too much is waiting."""


class Load(NamedTuple):
    jobs: int = 0
    slow_jobs: int = 0
    size: int = 0
    """In bytes."""


# Each is at least twice the one before, so no member can fill a server's share, and no server the whole.
MAX_PER_MEMBER = Load(jobs=8, slow_jobs=1, size=12 * MB)
MAX_PER_SERVER = Load(jobs=48, slow_jobs=6, size=32 * MB)
MAX_TOTAL = Load(jobs=256, slow_jobs=16, size=64 * MB)


class Limits:
    def __init__(self) -> None:
        self._held: list[tuple[Requester, Load]] = []

    @contextmanager
    def hold(self, requester: Requester, load: Load) -> Iterator[None]:
        """Raises `WorkersBusy` at once if there is no room."""
        own = [held for who, held in self._held if who.member == requester.member]
        if not _fits(load, own, MAX_PER_MEMBER):
            raise WorkersBusy("I am still working on what you sent before. Send this again once that is answered.")
        if not _fits(load, [held for who, held in self._held if who.server == requester.server], MAX_PER_SERVER):
            raise WorkersBusy("I have a lot of work waiting for this server. Try again in a minute.")
        if not _fits(load, [held for _, held in self._held], MAX_TOTAL):
            raise WorkersBusy("I have a lot of work waiting just now. Try again in a minute.")
        self._held.append((requester, load))
        try:
            yield
        finally:
            self._held.remove((requester, load))


def _fits(load: Load, held: Sequence[Load], limit: Load) -> bool:
    """A limit that nothing uses yet accepts any amount, or a job larger than the limit could never run."""
    for measure, wanted in enumerate(load):
        used = sum(each[measure] for each in held)
        if wanted and used and used + wanted > limit[measure]:
            return False
    return True


Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

POOL_SIZE = 3
"""One member can occupy two workers, one of them with a slow job, so the third is always left for others."""


class Workers:
    """Each job counts against `current_requester`. No process starts until a job needs it."""

    def __init__(self, size: int = POOL_SIZE, new_worker: Callable[[], Worker] = Worker) -> None:
        self._workers = [new_worker() for _ in range(size)]
        self._queue = FairQueue(size)
        self._limits = Limits()
        self._reserved: set[asyncio.Task[Any] | None] = set()
        self._running: set[asyncio.Task[Any]] = set()

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        """Take a place before fetching `size` bytes for a job, or raise `WorkersBusy`. The task's jobs then use it."""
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
        """Raises what the job raises, or `JobFailed`. Its subclass `WorkersBusy` is raised without waiting.

        The seconds count from when a worker takes the job. The job must be a module-level function, and its arguments
        and result must pickle.
        """
        requester, is_slow = current_requester.get(), priority is Priority.SLOW
        load = Load(jobs=int(asyncio.current_task() not in self._reserved), slow_jobs=int(is_slow))
        with nullcontext() if priority is Priority.ESSENTIAL else self._limits.hold(requester, load):
            worker = await self._queue.acquire(requester, priority)
            running = asyncio.create_task(self._workers[worker].run(job, arguments, seconds, at_idle_priority=is_slow))
            self._running.add(running)
            running.add_done_callback(lambda _: self._finish(running, worker))
            # A cancelled caller leaves the job to finish. Stopping it would cost the next member a new process.
            await asyncio.wait([running])
            return running.result()

    async def close(self) -> None:
        """Ends the workers, busy or not. Every job that is left raises `JobFailed`."""
        await asyncio.gather(*(worker.close() for worker in self._workers))
        await asyncio.gather(*self._running, return_exceptions=True)

    def _finish(self, running: asyncio.Task[Any], worker: int) -> None:
        self._running.remove(running)
        self._queue.release(worker)
        if not running.cancelled():
            running.exception()  # Retrieve it, or asyncio logs it if the caller was cancelled.
