"""Statements on a SQLite connection, and its one writer. Transactions that queue for it share a commit."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiosqlite

from bot.core.errors import Unavailable
from bot.core.locks import KeyedLock
from bot.db.drivers.sqlite_files import FileGuard
from bot.db.protocols import Reader, Row, Transaction, Value

_OUTAGES = {
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_READONLY: "this user may not write to it or to its folder",
    sqlite3.SQLITE_CANTOPEN: "this user may not write to it or to its folder",
}
Statement = tuple[str, tuple[Value, ...]]

# Within a shared commit, this savepoint follows the last transaction that succeeded. Going back to it drops whatever
# a failed one has left, and fails if SQLite has had to drop them all.
_SAVEPOINT, _RELEASE_SAVEPOINT, _ROLLBACK_TO_SAVEPOINT = "SAVEPOINT kept", "RELEASE kept", "ROLLBACK TO kept"

READER_TIMEOUT_MS = 100
"""How long emptying the `-wal` waits for readers. No transaction can run meanwhile."""


@dataclass(slots=True)
class _Batch:
    """A query's values, and the statements to run before it."""

    earlier: Sequence[Statement]
    values: tuple[Value, ...]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)


class BatchingConnection(sqlite3.Connection):
    """The `factory` for aiosqlite, which makes one trip to its thread for each `execute`, and so for each batch."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        if isinstance(parameters, _Batch):
            for statement in parameters.earlier:
                super().execute(*statement)
            parameters = parameters.values
        return super().execute(sql, parameters)


class Queries(Reader):
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        return await self._send((), sql, values)

    async def tables(self) -> set[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        return {row["name"] for row in await self.all(query)}

    async def _send(self, earlier: Sequence[Statement], sql: str, values: tuple[Value, ...]) -> list[Row]:
        try:
            return list(await self._connection.execute_fetchall(sql, _Batch(earlier, values)))
        except sqlite3.OperationalError as error:
            if cause := outage_cause(error):
                raise Unavailable(cause) from error
            raise


def outage_cause(error: sqlite3.Error) -> str | None:
    return _OUTAGES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)  # The low byte is the primary code.


class Writer:
    def __init__(self, connection: aiosqlite.Connection, guard: FileGuard) -> None:
        self.connection = connection
        self._guard = guard
        self._lock = asyncio.Lock()
        self._server_locks = KeyedLock()
        self._queued = 0
        self._shared_commit: asyncio.Task[None] | None = None
        self._last_outage: Unavailable | None = None

    @asynccontextmanager
    async def transaction(self, server_id: int | None) -> AsyncIterator[Transaction]:
        """Exits only once the commit is on disk. The same server's next transaction waits until then."""
        known_outage = self._last_outage
        async with self._server_locks.enter(server_id):
            await self._acquire_lock()
            try:
                # Fail fast after an outage, or each queued transaction would wait out the same timeout.
                if self._last_outage is not known_outage:
                    raise Unavailable(str(self._last_outage))
                tx = _Transaction(self.connection, _ROLLBACK_TO_SAVEPOINT if self._shared_commit else "BEGIN IMMEDIATE")
                try:
                    yield tx
                    commit = await self._end(tx)
                except BaseException as error:
                    if outage := self._as_outage(error):
                        await self._roll_back(outage)
                        raise outage from None
                    await self._roll_back(error)
                    raise
            finally:
                self._lock.release()
            if commit:
                await asyncio.shield(commit)

    async def finish(self) -> None:
        """Wait for every running and queued transaction."""
        while self._lock.locked() or self._queued or self._shared_commit:
            async with self._lock:
                await asyncio.sleep(0)

    async def checkpoint(self) -> None:
        """Copy the `-wal` into the file, and leave the `-wal` as it is."""
        async with self._between_commits():
            await Queries(self.connection).all("PRAGMA wal_checkpoint(FULL)")

    async def empty_wal(self) -> None:
        """It gives up if a backup or another program is reading."""
        db = Queries(self.connection)
        async with self._between_commits():
            self._guard.check()
            usual = await db.count("PRAGMA busy_timeout")
            try:
                await db.all(f"PRAGMA busy_timeout = {READER_TIMEOUT_MS}")
                await db.all("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                await db.all(f"PRAGMA busy_timeout = {usual}")

    @asynccontextmanager
    async def _between_commits(self) -> AsyncIterator[None]:
        """Hold the write lock at a moment when no transaction is open."""
        while True:
            async with self._lock:
                if not self._shared_commit:
                    yield
                    return
            await asyncio.sleep(0)  # The commit's task may not have begun to queue yet.

    async def _acquire_lock(self) -> None:
        self._queued += 1
        try:
            await self._lock.acquire()
        finally:
            self._queued -= 1

    async def _end(self, tx: Transaction) -> asyncio.Task[None] | None:
        """Returns the commit that is still to come, if there is one."""
        if self._shared_commit:
            await tx.run(_RELEASE_SAVEPOINT)
            await tx.all(_SAVEPOINT)
        elif self._queued:
            await tx.all(_SAVEPOINT)
            self._shared_commit = asyncio.create_task(self._run_shared_commit())
        else:
            await self._commit(tx)
        return self._shared_commit

    async def _commit(self, tx: Transaction) -> None:
        self._guard.check()
        if stamp := self._guard.stamp_statement():
            await tx.run(stamp)
        await tx.all("COMMIT")
        self._guard.record_commit()

    async def _run_shared_commit(self) -> None:
        """Queues behind the waiting transactions, so that they join this commit."""
        async with self._lock:
            self._shared_commit = None
            try:
                await self._commit(_Transaction(self.connection, _ROLLBACK_TO_SAVEPOINT))
            except (Unavailable, sqlite3.Error) as error:
                outage = error if isinstance(error, Unavailable) else Unavailable(str(self._last_outage or error))
                await self._roll_back(outage)
                raise outage from None

    def _as_outage(self, error: BaseException) -> Unavailable | None:
        """The outage that an error of SQLite's own stands for, if any."""
        if isinstance(error, sqlite3.DatabaseError):
            try:
                self._guard.check()  # An overwritten file reads as nonsense.
            except Unavailable as outage:
                return outage
        # When the transaction that met a failing disk was cancelled, only the next one gets an error.
        if isinstance(error, sqlite3.OperationalError) and self._shared_commit and not self.connection.in_transaction:
            return Unavailable("its disk is full or failing")
        return None

    async def _roll_back(self, error: BaseException) -> None:
        if isinstance(error, Unavailable):
            self._last_outage = error
        if not self._shared_commit:
            # The connection's thread runs calls in order, so even a rollback that is itself cancelled comes before
            # the next writer's BEGIN.
            await self.connection.rollback()


class _Transaction(Queries, Transaction):
    """A trip to the connection's thread costs more than most statements do, so writes are sent with the next read."""

    def __init__(self, connection: aiosqlite.Connection, opening: str) -> None:
        super().__init__(connection)
        self._pending: list[Statement] = [(opening, ())]

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        earlier, self._pending = self._pending, []
        return await self._send(earlier, sql, values)

    async def run(self, sql: str, *values: Value) -> None:
        self._pending.append((sql, values))

    async def insert_all(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
        insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        self._pending += [(insert, tuple(row)) for row in rows]
        await self.all("SELECT 1")  # Sends them, so that a large copy does not pile up in memory.
