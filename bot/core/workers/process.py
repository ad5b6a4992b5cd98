"""One worker process, which runs one job at a time within limits of time and memory."""

import asyncio
import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from bot.core.errors import Refusal

log = logging.getLogger(__name__)

Result = TypeVar("Result")

MEMORY_LIMIT = 1 << 30
_RESTARTING = "I am restarting. Try again in a moment."


class JobFailed(Refusal):
    """A job found no room, ran out of time or memory, or lost its worker."""


class Worker:
    """Its process starts at the first job."""

    def __init__(self) -> None:
        self._pool: ProcessPool | None = None
        self._future: asyncio.Future[Any] | None = None
        self._closed = False

    async def run(
        self, job: Callable[..., Result], arguments: tuple[object, ...], seconds: float, *, at_idle_priority: bool
    ) -> Result:
        call: tuple[Callable[..., Result], tuple[object, ...]]
        call = (_at_idle_priority, (job, *arguments)) if at_idle_priority else (job, arguments)
        try:
            try:
                return await self._attempt(*call, seconds)
            except BrokenProcessPool:  # The idle worker died just before this job came, so try once more.
                return await self._attempt(*call, seconds)
        except TimeoutError:
            log.warning("%s was stopped after %s s.", job.__name__, seconds)
            raise JobFailed(f"That took over {seconds:g} s, so I stopped.") from None
        except MemoryError:
            log.warning("%s ran out of memory.", job.__name__)
            raise JobFailed("That took too much memory, so I stopped.") from None
        except (ProcessExpired, BrokenProcessPool) as error:
            log.warning("%s lost its worker: %s", job.__name__, error)
            raise JobFailed("That was interrupted on my side. Try again.") from None

    async def close(self) -> None:
        self._closed = True
        if self._future:
            self._future.cancel()  # Pebble would leave it pending for ever.
        await self._stop_pool()

    async def _attempt(self, job: Callable[..., Result], arguments: tuple[object, ...], seconds: float) -> Result:
        pool = await self._active_pool()
        self._future = future = asyncio.wrap_future(pool.schedule(job, arguments, timeout=seconds))
        await asyncio.wait([future])
        self._future = None
        if future.cancelled():
            raise JobFailed(_RESTARTING)
        return future.result()

    async def _active_pool(self) -> ProcessPool:
        # Pebble replaces a worker that dies at a job, but gives up the whole pool when an idle one does.
        if self._pool and not self._pool.active:
            await self._stop_pool()
        if self._closed:
            raise JobFailed(_RESTARTING)
        if self._pool is None:
            # Windows has only spawn, and elsewhere a fork would copy the locks that our threads hold.
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPool(1, initializer=_initialize_worker, context=spawn)
        return self._pool

    async def _stop_pool(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.stop()  # type: ignore[no-untyped-call]
            await asyncio.to_thread(pool.join)


def _initialize_worker() -> None:
    _die_with_parent()
    # numpy would otherwise set memory aside for a thread on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux":  # Elsewhere there is no such limit, or it is not enforced.
        import resource

        with suppress(ValueError):  # The operator has set a lower one.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    if sys.platform != "win32":
        os.nice(5)  # The bot has three seconds to answer a click, and a job has longer.


def _at_idle_priority(job: Callable[..., Result], *arguments: object) -> Result:
    """Run in a new thread, since Linux does not let a thread raise its priority again."""
    with ThreadPoolExecutor(1, initializer=_lower_thread_priority) as thread:
        return thread.submit(job, *arguments).result()


def _lower_thread_priority() -> None:
    if sys.platform == "linux":
        with suppress(OSError):  # Unlike `nice`, SCHED_IDLE yields without finishing its time slice.
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def _die_with_parent() -> None:
    """A bot that is killed outright cannot end its workers, so each exits when its parent does."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
