"""The database as the services see it: a reader, and transactions by server."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self, dataclass_transform
from weakref import WeakSet

from bot.core.clock import Clock
from bot.core.database_address import Address
from bot.core.errors import Unavailable
from bot.db import backups, drivers, schema
from bot.db.protocols import Driver, Reader, Row, Transaction, Value

log = logging.getLogger(__name__)


class Outages:
    """Counts the database's failures, and logs only the first of a run and its end."""

    def __init__(self) -> None:
        self.count = 0
        self.cause: str | None = None
        """Set from a failure until the next commit."""
        self._have_committed: WeakSet[object] = WeakSet()

    def record_commit(self) -> None:
        self._have_committed.add(asyncio.current_task())

    def record(self, error: Unavailable) -> Unavailable:
        """Return a copy of the error for this task to raise. Tasks that share a commit get the same original."""
        self.count += 1
        if self.cause is None:
            log.error("The database is unavailable: %s. Members are asked to try again, and no turn lapses.", error)
        self.cause = str(error)
        own = Unavailable(self.cause)
        own.after_commit = error.after_commit or asyncio.current_task() in self._have_committed
        return own

    def end(self) -> None:
        if self.cause:
            log.info("The database is back.")
            self.cause = None


class Store:
    """Any of its calls may raise `Unavailable`."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self.outages = Outages()
        self.reader: Reader = _OutageRecordingReader(driver.reader, self.outages)
        self.transactions = 0
        """How many have ended. While it is unchanged, only another process's privacy deletion can have changed rows."""

    @classmethod
    async def open(
        cls,
        address: Address,
        backup_folder: Path | None = None,
        before_upgrade: Callable[[Transaction], Awaitable[None]] | None = None,
    ) -> Self:
        """Create the database, or back it up and migrate it. Raises `StoreError`, and then has changed nothing.

        While `before_upgrade` runs, no other process can start on the database.
        """
        with drivers.as_store_error(address):
            driver = await drivers.connect(address)
            try:
                async with driver.migration_transaction() as tx:
                    found = await schema.version(tx)
                    if 0 < found < schema.latest():
                        if before_upgrade:
                            await before_upgrade(tx)
                        copy = await backups.before_migration(address, found, backup_folder)
                        log.info("Upgrading the database. It is backed up in %s.", copy)
                    await schema.migrate(tx)
            except BaseException:
                await driver.close()
                raise
        return cls(driver)

    async def close(self) -> None:
        await self._driver.close()

    @asynccontextmanager
    async def transaction(self, server_id: int) -> AsyncIterator[Transaction]:
        """Write to one server's rows. An exception or a cancelled task rolls back. Never wait for Discord in here."""
        try:
            async with self._driver.transaction(server_id) as tx:
                yield tx
        except Unavailable as error:
            raise self.outages.record(error) from error
        else:
            self.outages.record_commit()
        finally:
            self.transactions += 1

    async def erase_deleted(self) -> None:
        """Wipe deleted rows from the disk. It ignores an outage, since the next call catches up."""
        with suppress(Unavailable):
            await self._driver.erase_deleted()

    async def probe(self) -> bool:
        """Whether the database works. After a failure it must also write, since a full disk can still be read."""
        try:
            await self.reader.one("SELECT version FROM critfizzle_schema")
            if self.outages.cause:
                async with self.transaction(schema.NO_SERVER) as tx:
                    await schema.write_version(tx)
                self.outages.end()
        except Unavailable:
            return False
        return True


@dataclass_transform()
@dataclass
class Service:
    """The base of a service that needs the store and the clock. A subclass is a dataclass of whatever else it needs."""

    _store: Store
    _clock: Clock

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(cls)


class _OutageRecordingReader(Reader):
    def __init__(self, reader: Reader, outages: Outages) -> None:
        self._reader = reader
        self._outages = outages

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        try:
            return await self._reader.all(sql, *values)
        except Unavailable as error:
            raise self._outages.record(error) from error

    async def tables(self) -> set[str]:
        return await self._reader.tables()
