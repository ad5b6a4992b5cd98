"""Keeping a second bot off a SQLite file. Every lock here ends with its process."""

import asyncio
import logging
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bot.core.errors import Unavailable
from bot.db.drivers.sqlite_files import sidecar

log = logging.getLogger(__name__)

LOCK_TIMEOUT = 1.0
"""Long enough to wait out a process that only tests the lock."""
POLL_SECONDS = 0.25


class InUse(Unavailable):
    def __init__(self) -> None:
        super().__init__("a running Critfizzle has it, and only PostgreSQL can be shared")


def acquire(path: Path) -> sqlite3.Connection:
    """Keep other bots off the file until this is closed.

    The lock is SQLite's own, which works on every system, but on an empty file, so that backups can read the real one.
    """
    lock = sqlite3.connect(sidecar(path, "-lock"), timeout=LOCK_TIMEOUT, isolation_level=None, check_same_thread=False)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        with locked_wal(path):
            return lock
    except (sqlite3.Error, InUse) as error:
        lock.close()
        if isinstance(error, sqlite3.Error) and error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InUse from None
        raise


@contextmanager
def locked_wal(path: Path) -> Iterator[None]:
    """People delete a `-lock` file that looks stale, so a bot locks its `-wal` too, which SQLite itself never does."""
    with ExitStack() as stack:
        if sys.platform != "win32":  # There an open file cannot be deleted.
            import fcntl

            with suppress(OSError):  # There may be no `-wal`, or no such locks on this disk.
                try:
                    fcntl.flock(stack.enter_context(sidecar(path, "-wal").open("rb")), fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise InUse from None
        yield


def require_unlocked(path: Path) -> None:
    """Raises `InUse`. It makes no `-lock`, which might then belong to the wrong user."""
    if sidecar(path, "-lock").exists():
        acquire(path).close()
    else:
        with locked_wal(path):
            pass


async def is_locked(path: Path) -> bool:
    """Other errors count as unlocked, since opening the file will report them."""
    try:
        await asyncio.to_thread(require_unlocked, path)
    except InUse:
        return True
    except (sqlite3.Error, OSError):
        pass
    return False


async def wait_until_unlocked(path: Path, seconds: float) -> None:
    """Returns after `seconds` even if it is still locked. Opening the file then fails."""
    deadline = time.monotonic() + seconds
    if await is_locked(path):
        log.info("Another process has %s. Waiting for it to stop.", path)
        while time.monotonic() < deadline and await is_locked(path):  # noqa: ASYNC110 - a file lock has no event.
            await asyncio.sleep(POLL_SECONDS)
