"""Worker processes, for work that would hold up every other member if it ran in the event loop."""

import asyncio
import logging
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from pebble import ProcessExpired, ProcessPool

from bot.refusal import Refusal

log = logging.getLogger(__name__)

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

POOL_SIZE = 2
MEMORY_LIMIT = 1 << 30


class Unfinished(Refusal):
    """A job ran out of time or memory, or its worker died."""


class Workers:
    """No process starts until the first job."""

    def __init__(self, size: int = POOL_SIZE, *, meek: bool = False) -> None:
        """`meek` workers leave the processor to any other process that wants it."""
        self._size = size
        self._meek = meek
        self._pool: ProcessPool | None = None
        self._closed = False

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float) -> Result:
        """Raises what the job raises, or `Unfinished`. The seconds count from when a worker takes the job.

        The job must be a module's own function, and its arguments and result must pickle.
        """
        try:
            try:
                return await self._attempt(job, arguments, seconds)
            except BrokenProcessPool:  # No fault of this job's: an idle worker had died just before it came.
                return await self._attempt(job, arguments, seconds)
        except TimeoutError:
            log.warning("%s was stopped after %s s.", job.__name__, seconds)
            raise Unfinished(f"That took over {seconds:g} s, so I stopped.") from None
        except MemoryError:
            log.warning("%s ran out of memory.", job.__name__)
            raise Unfinished("That took too much memory, so I stopped.") from None
        except (ProcessExpired, BrokenProcessPool) as error:
            log.warning("%s lost its worker: %s", job.__name__, error)
            raise Unfinished("That was interrupted on my side. Try again.") from None

    async def close(self) -> None:
        """Ends the workers, busy or not."""
        self._closed = True
        await self._end_pool()

    async def _attempt(self, job: Callable[..., Result], arguments: tuple[object, ...], seconds: float) -> Result:
        pool = await self._live_pool()
        return await asyncio.wrap_future(pool.schedule(job, arguments, timeout=seconds))

    async def _live_pool(self) -> ProcessPool:
        # Pebble replaces a worker that dies at a job, but gives up the whole pool when an idle one does.
        if self._pool and not self._pool.active:
            await self._end_pool()
        if self._closed:
            raise Unfinished("I am restarting. Try again in a moment.")
        if self._pool is None:
            # Windows has only spawn, and elsewhere a fork would copy the locks that our threads hold.
            spawn = multiprocessing.get_context("spawn")
            self._pool = ProcessPool(self._size, initializer=_settle_in, initargs=[self._meek], context=spawn)
        return self._pool

    async def _end_pool(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.stop()  # type: ignore[no-untyped-call]
            await asyncio.to_thread(pool.join)


def _settle_in(meek: bool) -> None:
    _die_with_parent()
    # numpy would otherwise set memory aside for a thread on every core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux":  # Elsewhere there is no such limit, or it is not enforced.
        import resource

        with suppress(ValueError):  # The operator has set a lower one.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
        if meek:  # Even the nicest process finishes its time slice. An idle one gives way at once.
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    if sys.platform != "win32":
        os.nice(19 if meek else 5)  # The bot has three seconds to answer a click, and a job has longer.


def _die_with_parent() -> None:
    """A bot that is killed outright cannot end its workers, so each keeps watch for itself."""

    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
