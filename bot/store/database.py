"""Opening the SQLite file, and taking turns to write to it."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Self

import aiosqlite

from bot.store import schema
from bot.store.session import Reader, StoreError, Transaction


class Store:
    """One connection that writers take turns on, and another for readers, who must not see uncommitted gold."""

    def __init__(self, writer: aiosqlite.Connection, reader: aiosqlite.Connection) -> None:
        self._writer = writer
        self._reader = reader
        self._write_turn = asyncio.Lock()
        self.reader = Reader(reader)
        self.transactions = 0
        """How many have ended. While this stands still, nothing that was read can have changed."""

    @classmethod
    async def open(cls, path: Path) -> Self:
        """Create or migrate the database. Raises `StoreError`, with the file untouched, if it is not ours to use."""
        with _naming_failures(path):
            if await asyncio.to_thread(path.is_file):
                async with snapshot(path) as reader:
                    await schema.version(reader)
            async with AsyncExitStack() as on_failure:
                writer = await _connect(path, "rwc", on_failure)
                for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
                    await writer.execute_fetchall(f"PRAGMA {pragma}")
                store = cls(writer, await _connect(path, "ro", on_failure))
                async with store._exclusive() as tx:
                    await schema.migrate(tx)
                on_failure.pop_all()
                return store

    async def close(self) -> None:
        async with self._write_turn:
            await self._reader.close()
            await self._writer.close()

    @asynccontextmanager
    async def transaction(self, server_id: int) -> AsyncIterator[Transaction]:
        """Write to one server's rows. An exception or a cancelled task rolls everything back.

        SQLite has a single writer, so all servers share one turn. Never wait for Discord in here.
        """
        async with self._exclusive() as tx:
            yield tx

    @asynccontextmanager
    async def _exclusive(self) -> AsyncIterator[Transaction]:
        async with self._write_turn:
            try:
                yield (tx := Transaction(self._writer))
                await tx.commit()
            except BaseException:
                # The connection's thread runs calls in order, so even a rollback that is itself cancelled comes
                # before the next writer's BEGIN.
                await self._writer.rollback()
                raise
            finally:
                self.transactions += 1


@asynccontextmanager
async def snapshot(path: Path) -> AsyncIterator[Reader]:
    """Read the database as it stands at one moment, without changing it, even while the bot writes."""
    with _naming_failures(path):
        async with AsyncExitStack() as stack:
            connection = await _connect(path, "ro", stack)
            await connection.execute("BEGIN")
            yield Reader(connection)


async def _connect(path: Path, mode: str, stack: AsyncExitStack) -> aiosqlite.Connection:
    address = f"{_uri(path)}?mode={mode}"
    connection = await stack.enter_async_context(aiosqlite.connect(address, uri=True, isolation_level=None))
    connection.row_factory = sqlite3.Row
    return connection


def _uri(path: Path) -> str:
    return path.absolute().as_uri()


@contextmanager
def _naming_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise StoreError(f"Cannot use the database {path}: {_cause(path, error)}.") from error
    except schema.UnknownSchema as error:
        raise StoreError(f"Cannot use the database {path}: {error}.") from error


def _cause(path: Path, error: Exception) -> str:
    """SQLite says "unable to open database file" for several different mistakes."""
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if path.is_dir():
        return "it is a folder, not a file"
    if not path.absolute().parent.is_dir():
        return "its folder does not exist"
    if "readonly" in str(error) or "unable to open" in str(error):
        return "this user may not write to it or to its folder"
    return str(error)
