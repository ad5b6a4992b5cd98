"""Turning SIGTERM and Ctrl-C into an orderly stop."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from contextvars import Context
from functools import partial


class StopSignals:
    """Listens from the moment it is created, so that a signal during the slow imports counts too.

    It uses `signal.signal` because the event loop's `add_signal_handler` does not exist on Windows.
    """

    def __init__(self) -> None:
        self._received = False
        self._cancel_job: Callable[[], object] | None = None
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._receive)

    def run(self, job: Coroutine[None, None, None], *, fast_loop: bool = False) -> None:
        """Run `job` to its end. The first signal cancels it; later ones leave its clean-up alone."""
        if fast_loop and sys.platform != "win32":
            import uvloop

            uvloop.run(self._supervise(job))
        else:
            asyncio.run(self._supervise(job))

    async def _supervise(self, job: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(job)
        self._cancel_job = partial(task.get_loop().call_soon_threadsafe, task.cancel, context=Context())
        if self._received:
            task.cancel()
        try:
            await task
        except asyncio.CancelledError:
            if not self._received:
                raise
        finally:
            self._cancel_job = None

    def _receive(self, *_: object) -> None:
        if self._cancel_job and not self._received:
            self._cancel_job()
        self._received = True
