"""SQLite's one writer. Transactions that have to queue for it share a commit, so a rush costs less for each."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

import aiosqlite

from bot.core.errors import Unavailable
from bot.db.drivers.sqlite_files import FileGuard
from bot.db.drivers.sqlite_queries import Queries, Statement
from bot.db.protocols import Row, Transaction, Value

# Within a shared commit, this savepoint follows the last transaction that ended well. Going back to it drops whatever
# a failed one has left, and fails if SQLite has had to drop them all.
_MARK, _UNMARK, _BACK_TO_MARK = "SAVEPOINT kept", "RELEASE kept", "ROLLBACK TO kept"

READER_TIMEOUT_MS = 100
"""How long emptying the `-wal` waits for readers. No transaction can run meanwhile."""


class Writer:
    def __init__(self, connection: aiosqlite.Connection, guard: FileGuard) -> None:
        self.connection = connection
        self._guard = guard
        self._turn = asyncio.Lock()
        self._server_turns: WeakValueDictionary[int | None, asyncio.Lock] = WeakValueDictionary()
        self._queued = 0
        self._shared_commit: asyncio.Task[None] | None = None
        self._last_outage: Unavailable | None = None

    @asynccontextmanager
    async def transaction(self, server_id: int | None) -> AsyncIterator[Transaction]:
        """It ends only once it is on the disk. A server's next one waits for that, and so never sees less."""
        known_outage = self._last_outage
        async with self._server_turns.setdefault(server_id, asyncio.Lock()):
            await self._await_turn()
            try:
                if self._last_outage is not known_outage:  # Or each in the queue would wait for the same lock in turn.
                    raise Unavailable(str(self._last_outage))
                tx = _Transaction(self.connection, _BACK_TO_MARK if self._shared_commit else "BEGIN IMMEDIATE")
                try:
                    yield tx
                    commit = await self._end(tx)
                except BaseException as error:
                    if outage := self._loss_behind(error):
                        await self._undo(outage)
                        raise outage from None
                    await self._undo(error)
                    raise
            finally:
                self._turn.release()
            if commit:
                await asyncio.shield(commit)

    async def finish(self) -> None:
        """Wait for all that is under way."""
        while self._turn.locked() or self._queued or self._shared_commit:
            async with self._turn:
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
        """Holds the turn at a moment when no transaction is open."""
        while True:
            async with self._turn:
                if not self._shared_commit:
                    yield
                    return
            await asyncio.sleep(0)  # The commit's task may not have begun to queue yet.

    async def _await_turn(self) -> None:
        self._queued += 1
        try:
            await self._turn.acquire()
        finally:
            self._queued -= 1

    async def _end(self, tx: Transaction) -> asyncio.Task[None] | None:
        """Returns the commit that is still to come, if there is one."""
        if self._shared_commit:
            await tx.run(_UNMARK)
            await tx.all(_MARK)
        elif self._queued:
            await tx.all(_MARK)
            self._shared_commit = asyncio.create_task(self._commit_for_all())
        else:
            await self._commit(tx)
        return self._shared_commit

    async def _commit(self, tx: Transaction) -> None:
        self._guard.check()
        if stamp := self._guard.due_stamp():
            await tx.run(stamp)
        await tx.all("COMMIT")
        self._guard.note_commit()

    async def _commit_for_all(self) -> None:
        """It takes its turn behind those who are queueing now."""
        async with self._turn:
            self._shared_commit = None
            try:
                await self._commit(_Transaction(self.connection, _BACK_TO_MARK))
            except (Unavailable, sqlite3.Error) as error:
                outage = error if isinstance(error, Unavailable) else Unavailable(str(self._last_outage or error))
                await self._undo(outage)
                raise outage from None

    def _loss_behind(self, error: BaseException) -> Unavailable | None:
        """The outage that an error of SQLite's own stands for, if any."""
        if isinstance(error, sqlite3.DatabaseError):
            try:
                self._guard.check()  # An overwritten file reads as nonsense.
            except Unavailable as outage:
                return outage
        # When the transaction that met a failing disk was cancelled, only the next one hears of it.
        if isinstance(error, sqlite3.OperationalError) and self._shared_commit and not self.connection.in_transaction:
            return Unavailable("its disk is full or failing")
        return None

    async def _undo(self, error: BaseException) -> None:
        if isinstance(error, Unavailable):
            self._last_outage = error
        if not self._shared_commit:
            # The connection's thread runs calls in order, so even a rollback that is itself cancelled comes before
            # the next writer's BEGIN.
            await self.connection.rollback()


class _Transaction(Queries, Transaction):
    """A trip to the connection's thread costs more than most statements do, so a write travels with the next read."""

    def __init__(self, connection: aiosqlite.Connection, opening: str) -> None:
        super().__init__(connection)
        self._waiting: list[Statement] = [(opening, ())]

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        earlier, self._waiting = self._waiting, []
        return await self._send(earlier, sql, values)

    async def run(self, sql: str, *values: Value) -> None:
        self._waiting.append((sql, values))

    async def insert_all(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
        insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        self._waiting += [(insert, tuple(row)) for row in rows]
        await self.all("SELECT 1")  # Sends them, so that a large copy does not pile up in memory.
