"""A PostgreSQL database, which several processes may share."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from functools import lru_cache
from typing import Any, Self
from weakref import WeakValueDictionary

import asyncpg

from bot.store.session import Reader, Row, Still, Transaction, Unavailable, Value

# Pools of their own, since a transaction may wait for a reader. Small hosting plans allow 20 connections in all.
WRITERS, READERS = 4, 2
PATIENCE = 2.0
"""Seconds to wait for a connection, or for a server's turn. Discord wants an answer within three."""
QUERY_SECONDS = 10.0
_OVERHAUL_LOCK = 0  # No server has this id.

_OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,  # It is shutting down or starting up.
    asyncpg.InsufficientResourcesError,  # Its disk or its connections have run out.
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,  # A standby has taken its place.
    asyncpg.InvalidAuthorizationSpecificationError,
)


class Postgres:
    def __init__(self, address: str, writers: "asyncpg.Pool[Any]", readers: "asyncpg.Pool[Any]") -> None:
        self._address = address
        self._pools = (writers, readers)
        self._writers = writers
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self.reader = _PooledReader(readers)

    @classmethod
    async def open(cls, address: str) -> Self:
        with _explaining():
            async with AsyncExitStack() as on_failure:
                writers, readers = [await on_failure.enter_async_context(_pool(address, n)) for n in (WRITERS, READERS)]
                on_failure.pop_all()
                return cls(address, writers, readers)

    async def close(self) -> None:
        for pool in self._pools:
            with suppress(TimeoutError):  # When its wait is cancelled, a pool drops its connections.
                await asyncio.wait_for(pool.close(), PATIENCE)

    @asynccontextmanager
    async def transaction(self, server_id: int) -> AsyncIterator[Transaction]:
        # Our own tasks queue here, so that one busy server cannot fill the pool with waiting connections.
        turn = self._turns.setdefault(server_id, asyncio.Lock())
        async with turn, _borrowed(self._writers) as connection, _locked(connection, server_id, PATIENCE) as tx:
            yield tx

    @asynccontextmanager
    async def overhaul(self) -> AsyncIterator[Transaction]:
        async with _unhurried(self._address) as connection, _locked(connection, _OVERHAUL_LOCK, None) as tx:
            yield tx


class _Session(Transaction, Still):
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        with _noting_outages(self._connection):
            rows: list[Row] = await self._connection.fetch(_numbered(sql, *map(type, values)), *map(_storable, values))
            return rows

    async def run(self, sql: str, *values: Value) -> None:
        await self.all(sql, *values)

    async def tables(self) -> set[str]:
        return {row[0] for row in await self.all("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")}

    async def insert_all(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
        records = [tuple(map(_storable, row)) for row in rows]
        await self._connection.copy_records_to_table(table, columns=columns, records=records)

    async def batches(self, sql: str, size: int) -> AsyncIterator[Sequence[Row]]:
        cursor = await self._connection.cursor(sql)
        while rows := await cursor.fetch(size):
            yield rows

    async def faults(self) -> list[str]:
        """The server itself holds rows to their keys, and has its own tools for its files."""
        return []


class _PooledReader(Reader):
    def __init__(self, pool: "asyncpg.Pool[Any]") -> None:
        self._pool = pool

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        async with _borrowed(self._pool) as connection:
            return await _Session(connection).all(sql, *values)

    async def tables(self) -> set[str]:
        async with _borrowed(self._pool) as connection:
            return await _Session(connection).tables()


@asynccontextmanager
async def still(address: str) -> AsyncIterator[Still]:
    async with _unhurried(address) as connection, connection.transaction(isolation="repeatable_read", readonly=True):
        yield _Session(connection)


@asynccontextmanager
async def _locked(connection: Any, key: int, patience: float | None) -> AsyncIterator[Transaction]:
    try:
        with _noting_outages(connection):
            await connection.execute(f"BEGIN; SELECT pg_advisory_xact_lock({key:d})", timeout=patience)
        yield _Session(connection)
        await _commit(connection)
    except BaseException:
        # If this fails or is cancelled, the pool rolls back or drops the connection.
        with suppress(Unavailable), _noting_outages(connection):
            await connection.execute("ROLLBACK", timeout=PATIENCE)
        raise


async def _commit(connection: Any) -> None:
    try:
        with _noting_outages(connection):
            await connection.execute("COMMIT")
    except Unavailable as error:
        error.after_commit = True  # It may be only the answer that was lost.
        raise


@asynccontextmanager
async def _borrowed(pool: "asyncpg.Pool[Any]") -> AsyncIterator[Any]:
    with _noting_outages(None):
        connection = await pool.acquire(timeout=PATIENCE)
    try:
        yield connection
    finally:
        with suppress(*_OUTAGES, asyncpg.InterfaceError):  # The pool has dropped it, and the work is already decided.
            await pool.release(connection)


@asynccontextmanager
async def _unhurried(address: str) -> AsyncIterator[Any]:
    """A connection with no limit on its queries' time."""
    with _explaining():
        connection = await asyncpg.connect(address, timeout=QUERY_SECONDS)
    try:
        await _prepare(connection)
        yield connection
    except (asyncpg.PostgresError, asyncpg.InterfaceError, OSError) as error:
        raise Unavailable(_cause(error)) from error
    finally:
        connection.terminate()


def _pool(address: str, size: int) -> "asyncpg.Pool[Any]":
    async def leave_as_it_is(_: object) -> None:
        """By default each return to the pool costs a query, to undo settings that we never make."""

    return asyncpg.create_pool(
        address,
        min_size=0,  # To keep up a floor, asyncpg would reconnect through an outage and log a traceback each time.
        max_size=size,
        init=_prepare,
        reset=leave_as_it_is,
        timeout=QUERY_SECONDS,
        command_timeout=QUERY_SECONDS,
    )


async def _prepare(connection: Any) -> None:
    # The sum of BIGINTs is NUMERIC, which would otherwise arrive as a Decimal.
    await connection.set_type_codec("numeric", schema="pg_catalog", encoder=str, decoder=int, format="text")


@lru_cache(maxsize=1024)
def _numbered(sql: str, *types: type) -> str:
    """Each `?` becomes `$n` with its value's type. Left to guess, PostgreSQL takes `? = 0` for 32 bits."""
    casts = ("::bigint" if issubclass(one, int) else "::text" if issubclass(one, str) else "" for one in types)
    marks = (f"${number}{cast}" for number, cast in enumerate(casts, 1))
    return re.sub(r"\?", lambda _: next(marks), sql) if types else sql


def _storable(value: Value) -> Value:
    """PostgreSQL's text cannot hold a NUL."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


@contextmanager
def _noting_outages(connection: Any) -> Iterator[None]:
    try:
        yield
    except _OUTAGES as error:
        if connection and isinstance(error, TimeoutError):
            connection.terminate()  # It may never answer, so nothing more may wait on it.
        raise Unavailable(_cause(error)) from error
    except asyncpg.InterfaceError as error:
        if isinstance(error, ValueError):  # Our mistake, and no outage.
            raise
        raise Unavailable("the connection was lost") from error


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except ValueError:  # Its message may quote the password.
        raise Unavailable("the address is malformed. Percent-encode any signs in the password") from None
    except (asyncpg.PostgresError, asyncpg.InterfaceError, OSError) as error:
        raise Unavailable(_cause(error)) from None


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it does not answer in time"
    if isinstance(error, ConnectionRefusedError):
        return "no server listens there"
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
