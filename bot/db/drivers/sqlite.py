"""One SQLite file, for one process."""

import asyncio
import logging
import os
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    closing,
    contextmanager,
    suppress,
)
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import aiosqlite

from bot.core.errors import Unavailable
from bot.db.drivers import sqlite_lock
from bot.db.drivers.sqlite_connection import BatchingConnection, Queries, Writer, outage_cause
from bot.db.drivers.sqlite_files import FileGuard, new_stamp, require_own_wal, sidecar, size_of
from bot.db.protocols import ReadSnapshot, Row, Transaction, Value

log = logging.getLogger(__name__)

LOCK_WAIT_TIMEOUT = 2.0
"""Seconds to wait for another program's lock. Discord wants an answer within three."""


class Sqlite:
    """One connection for all writers, and another for readers, which must not see uncommitted rows."""

    def __init__(
        self, path: Path, writer: aiosqlite.Connection, reader: aiosqlite.Connection, version: int | None
    ) -> None:
        self._path = path
        self._guard = FileGuard(path, version, self._start_rescue)
        self._writer = Writer(writer, self._guard)
        self._read_connection = reader
        self._rescue: asyncio.Task[None] | None = None
        self._cleanup = AsyncExitStack()
        self.reader = _GuardedReader(reader, self._guard)

    @classmethod
    async def open(cls, path: Path, *, exclusive: bool = True) -> Self:
        with _translating_errors(path):
            async with AsyncExitStack() as stack:
                await asyncio.to_thread(_create_privately, path)
                writer = await _connect(path, "rwc", stack)
                if exclusive:
                    stack.callback((await asyncio.to_thread(sqlite_lock.acquire, path)).close)
                # Without `secure_delete`, deleted text would linger in free pages, and so in every later backup.
                for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                    await writer.execute_fetchall(f"PRAGMA {pragma}")
                if exclusive and not await Queries(writer).count("PRAGMA user_version"):
                    # Stamp it at once: two files without a stamp cannot be told apart.
                    await writer.executescript(f"PRAGMA user_version = {new_stamp()}; PRAGMA wal_checkpoint")
                reader = await _connect(path, "ro", stack)
                version = await Queries(reader).count("PRAGMA user_version")  # Also opens `-wal` and `-shm`.
                if exclusive:
                    stack.enter_context(sqlite_lock.locked_wal(path))
                opened = cls(path, writer, reader, version if exclusive else None)
                opened._cleanup = stack.pop_all()
                return opened

    async def close(self) -> None:
        async with self._cleanup:
            await self._writer.finish()
            self._guard.stop()
            if self._rescue:
                await self._rescue
            if self._guard.is_overwritten:
                await self._writer.connection.close()  # If it closed last, it would copy the `-wal` into that file.

    def _start_rescue(self) -> None:
        if not self._rescue or self._rescue.done():
            self._rescue = asyncio.create_task(self._save_rescue_copy())

    async def _save_rescue_copy(self) -> None:
        """A deleted file lasts only while it is open, and a moved one lacks what is in the `-wal` left behind."""
        with suppress(Unavailable, sqlite3.Error):
            await self._writer.checkpoint()
        name = f"{self._path.stem}-rescued-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
        for folder in (self._path.parent, Path(tempfile.gettempdir())):  # Its folder may have gone with it.
            try:
                await self._save_as(folder / name)
            except (OSError, sqlite3.Error, Unavailable) as error:
                log.warning("Could not save a copy of the open database as %s: %s.", folder / name, error)
            else:
                log.warning("Saved a copy of the open database, with every commit, as %s.", folder / name)
                return

    async def _save_as(self, copy: Path) -> None:
        draft = copy.with_name(f"{copy.name}-draft")
        draft.touch(0o600, exist_ok=False)
        try:
            with closing(sqlite3.connect(draft, check_same_thread=False)) as target:
                await self._read_connection.backup(target)
            await asyncio.to_thread(make_portable, draft)
            draft.rename(copy)
        finally:
            draft.unlink(missing_ok=True)

    async def erase_deleted(self) -> None:
        await self._writer.empty_wal()

    def transaction(self, server_id: int) -> AbstractAsyncContextManager[Transaction]:
        return self._writer.transaction(server_id)

    @asynccontextmanager
    async def migration_transaction(self) -> AsyncIterator[Transaction]:
        try:
            async with self._writer.transaction(None) as tx:
                yield tx
        except sqlite3.Error as error:
            raise Unavailable(str(error)) from error


class _GuardedReader(Queries):
    def __init__(self, connection: aiosqlite.Connection, guard: FileGuard) -> None:
        super().__init__(connection)
        self._guard = guard

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        self._guard.check()
        return await super().all(sql, *values)


class _ReadSnapshot(Queries, ReadSnapshot):
    async def batches(self, sql: str, size: int) -> AsyncIterator[Sequence[Row]]:
        async with self._connection.execute(sql) as cursor:
            while rows := list(await cursor.fetchmany(size)):
                yield rows

    async def integrity_problems(self) -> list[str]:
        lines = [line for (line,) in await self.all("PRAGMA integrity_check") if line != "ok"]
        return [f"The file is damaged: {line}" for line in lines] + [
            f"A row of {row['table']} refers to a missing row of {row['parent']}."
            for row in await self.all("PRAGMA foreign_key_check")
        ]


@asynccontextmanager
async def read_snapshot(path: Path) -> AsyncIterator[ReadSnapshot]:
    with _translating_errors(path):
        async with AsyncExitStack() as stack:
            await asyncio.to_thread(require_own_wal, path)
            connection = await _connect(path, "ro", stack)
            await connection.execute("BEGIN")
            db = _ReadSnapshot(connection)
            await db.tables()  # Lets SQLite report a file that is not a database before the check below.
            if await asyncio.to_thread(_is_truncated, path, await db.count("PRAGMA page_size")):
                raise Unavailable("the end of the file is missing")
            yield db


def _is_truncated(path: Path, page_size: int) -> bool:
    """SQLite would read zeros for the rest. After a full disk, though, the journal has the whole page."""
    return size_of(path) % page_size != 0 and not size_of(sidecar(path, "-wal"))


def _create_privately(path: Path) -> None:
    """Create it for its owner alone, since it holds the seeds of running games. Opening it reports any failure."""
    with suppress(OSError):
        path.touch(0o600, exist_ok=False)


def duplicate(source: Path, target: Path) -> None:
    """Copy a consistent snapshot with SQLite's backup API."""
    with (
        _translating_errors(source),
        closing(sqlite3.connect(_uri(source, "ro"), uri=True)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)


def make_portable(path: Path) -> None:
    """Turn off WAL mode, in which even reading the file creates two more beside it."""
    with _translating_errors(path), closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = DELETE")
        db.execute(f"PRAGMA user_version = {new_stamp()}")  # The original's `-wal` is not this copy's.


def require_unlocked(path: Path) -> None:
    with _translating_errors(path):
        sqlite_lock.require_unlocked(path)


def require_writable(path: Path) -> None:
    with _translating_errors(path):
        require_own_wal(path)
        if not (folder := path.resolve().parent).is_dir():
            raise Unavailable("its folder does not exist")
        if not all(os.access(one, os.W_OK) for one in (folder, path) if one.exists()):
            raise Unavailable("this user may not write to it or to its folder")


def is_file(path: Path) -> bool:
    """Raises `Unavailable` if only its `-wal` is there."""
    with _translating_errors(path):
        require_own_wal(path)
        return path.is_file()


async def _connect(path: Path, mode: str, stack: AsyncExitStack) -> aiosqlite.Connection:
    # Tried first without aiosqlite, whose thread outlives a failure and can then print a traceback at exit.
    await asyncio.to_thread(lambda: sqlite3.connect(_uri(path, mode), uri=True).close())
    opening = aiosqlite.connect(
        _uri(path, mode), uri=True, isolation_level=None, timeout=LOCK_WAIT_TIMEOUT, factory=BatchingConnection
    )
    connection = await stack.enter_async_context(opening)
    connection.row_factory = sqlite3.Row
    return connection


def _uri(path: Path, mode: str) -> str:
    return f"{path.absolute().as_uri()}?mode={mode}"


@contextmanager
def _translating_errors(path: Path) -> Iterator[None]:
    """SQLite says "unable to open database file" for several different mistakes."""
    try:
        yield
    except OSError as error:
        raise Unavailable(error.strerror or str(error)) from error
    except sqlite3.Error as error:
        if path.is_dir():
            raise Unavailable("it is a folder, not a file") from error
        if not path.absolute().parent.is_dir():
            raise Unavailable("its folder does not exist") from error
        if path.exists() and not os.access(path, os.R_OK):
            raise Unavailable("this user may not read it") from error
        raise Unavailable(outage_cause(error) or str(error)) from error
