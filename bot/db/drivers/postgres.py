"""A PostgreSQL database, which several processes may share. Imported only when needed, since asyncpg is optional."""

import asyncio
import errno
import re
import socket
import ssl
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from bot.core.errors import Unavailable
from bot.core.locks import KeyedLock
from bot.db.drivers.postgres_address import Target, parse
from bot.db.protocols import Reader, ReadSnapshot, Row, StoreError, Transaction, Value

try:
    import asyncpg
except ModuleNotFoundError:
    raise StoreError(
        'PostgreSQL needs the postgres extra. In the source folder, run: pip install ".[postgres]"'
    ) from None

# Separate pools, since a transaction may wait for a reader. Small hosting plans allow 20 connections in all.
WRITERS, READERS = 4, 2
TIMEOUT = 2.0
"""Seconds to wait for a connection, or for a server's lock. Discord wants an answer within three."""
QUERY_SECONDS = 10.0
STATEMENT_CACHE_SIZE = 100
IDLE_SECONDS = 10
"""After this PostgreSQL ends an idle transaction, so that a frozen process cannot keep a server's lock."""
_MIGRATION_LOCK = 0  # No server has this id.
_WRITE_ISOLATION = "ISOLATION LEVEL READ COMMITTED"  # Stricter levels hide what the lock's last holder wrote.
# A host's extensions may have put tables of their own there.
_TABLES = """
    SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND nspname = current_schema()
    AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e')
"""

_OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,  # It is shutting down or starting up.
    asyncpg.InsufficientResourcesError,  # Its disk or its connections have run out.
    asyncpg.TransactionRollbackError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.ReadOnlySQLTransactionError,  # A standby has taken its place.
    asyncpg.InvalidAuthorizationSpecificationError,
)


class Postgres:
    def __init__(self, target: Target, writers: "asyncpg.Pool[Any]", readers: "asyncpg.Pool[Any]") -> None:
        self._target = target
        idle_timeout = f"SET LOCAL idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'"
        self._begin = f"{_begin(target, _WRITE_ISOLATION)}; {idle_timeout}"
        self._pools = (writers, readers)
        self._writers = writers
        self._server_locks = KeyedLock()
        self.reader = _PooledReader(readers, target)

    @classmethod
    async def open(cls, address: str) -> Self:
        target = await check_server(address)
        with _translating_connect_errors():
            async with AsyncExitStack() as on_failure:
                writers, readers = [await on_failure.enter_async_context(_pool(target, n)) for n in (WRITERS, READERS)]
                on_failure.pop_all()
                return cls(target, writers, readers)

    async def close(self) -> None:
        for pool in self._pools:
            with suppress(TimeoutError):  # When its wait is cancelled, a pool drops its connections.
                await asyncio.wait_for(pool.close(), TIMEOUT)

    async def erase_deleted(self) -> None:
        """The server's own vacuum does that."""

    @asynccontextmanager
    async def transaction(self, server_id: int) -> AsyncIterator[Transaction]:
        # Our own tasks queue here, so that one busy server cannot fill the pool with waiting connections.
        async with (
            self._server_locks.enter(server_id),
            _acquire(self._writers) as connection,
            _locked_transaction(connection, self._begin, server_id, TIMEOUT) as tx,
        ):
            yield tx

    @asynccontextmanager
    async def migration_transaction(self) -> AsyncIterator[Transaction]:
        begin = _begin(self._target, _WRITE_ISOLATION)
        async with (
            _connect_without_timeout(self._target) as connection,
            _locked_transaction(connection, begin, _MIGRATION_LOCK, None) as tx,
        ):
            yield tx


class _Session(Transaction, ReadSnapshot):
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        with _translating_outages(self._connection):
            rows: list[Row] = await self._connection.fetch(
                _with_numbered_parameters(sql, *map(type, values)), *map(_storable, values)
            )
            return rows

    async def run(self, sql: str, *values: Value) -> None:
        await self.all(sql, *values)

    async def tables(self) -> set[str]:
        return {row[0] for row in await self.all(_TABLES)}

    async def insert_all(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> None:
        records = [tuple(map(_storable, row)) for row in rows]
        await self._connection.copy_records_to_table(table, columns=columns, records=records)

    async def batches(self, sql: str, size: int) -> AsyncIterator[Sequence[Row]]:
        # asyncpg's own cursors leave a named statement in the session.
        await self._connection.execute(f"DECLARE batches NO SCROLL CURSOR FOR {sql}")
        while rows := await self._connection.fetch(f"FETCH {size:d} FROM batches"):
            yield rows
        await self._connection.execute("CLOSE batches")

    async def integrity_problems(self) -> list[str]:
        """None to find: PostgreSQL enforces foreign keys, and has its own tools to check its files."""
        return []


class _PooledReader(Reader):
    def __init__(self, pool: "asyncpg.Pool[Any]", target: Target) -> None:
        self._pool = pool
        self._begin = _begin(target, "READ ONLY") if target.is_pooled else None

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        async with _acquire(self._pool) as connection:
            if not self._begin:
                return await _Session(connection).all(sql, *values)
            # Outside a transaction, a pooler may prepare the query in one session and run it in another.
            async with _open_transaction(connection, self._begin, TIMEOUT) as db:
                rows = await db.all(sql, *values)
            await _roll_back(connection)
            return rows

    async def tables(self) -> set[str]:
        return {row[0] for row in await self.all(_TABLES)}


@asynccontextmanager
async def read_snapshot(address: str) -> AsyncIterator[ReadSnapshot]:
    with _translating_connect_errors():
        target = parse(address)
    async with _connect_without_timeout(target) as connection:
        await connection.execute(_begin(target, "ISOLATION LEVEL REPEATABLE READ READ ONLY"))
        yield _Session(connection)
        await _roll_back(connection)  # Or a pooler would have to drop its own connection too.


async def check_server(address: str) -> Target:
    """Reject a database that cannot hold the data, and detect a connection pooler in front of it."""
    with _translating_connect_errors():
        target = parse(address)
    async with _connect_without_timeout(target) as connection:
        await connection.execute(_begin(target, "READ ONLY"))
        process, schema, encoding, is_read_only, may_create = await connection.fetchrow("""
            SELECT pg_backend_pid(), current_schema(), current_setting('server_encoding'),
            pg_is_in_recovery() OR current_setting('default_transaction_read_only')::boolean,
            has_schema_privilege(current_schema(), 'CREATE')
        """)
        is_empty = not await _Session(connection).tables()
        await _roll_back(connection)
        if schema is None:
            raise Unavailable("its schema does not exist, or this user may not use it")
        if is_read_only:
            raise Unavailable("it is read-only. Use the address of the primary server")
        if is_empty and not may_create:
            raise Unavailable(f"this user may not create tables in the schema {schema}. Grant it CREATE there")
        if encoding not in ("UTF8", "SQL_ASCII"):  # The second stores any bytes.
            raise Unavailable(f"its encoding is {encoding}, which cannot hold every name. Make it again in UTF8")
        # A pooler reports a made-up process id at login, which differs from the backend's.
        return replace(target, is_pooled=target.is_pooled or process != connection.get_server_pid())


def _begin(target: Target, mode: str) -> str:
    """No setting may outlast a transaction, since a pooler lends the session to others."""
    if not target.search_path:
        return f"BEGIN {mode}"
    literal = target.search_path.replace("\\", "\\\\").replace("'", "''")
    return f"BEGIN {mode}; SELECT set_config('search_path', E'{literal}', true)"


@asynccontextmanager
async def _locked_transaction(
    connection: Any, begin: str, key: int, lock_timeout: float | None
) -> AsyncIterator[Transaction]:
    async with _open_transaction(connection, f"{begin}; SELECT pg_advisory_xact_lock({key:d})", lock_timeout) as tx:
        yield tx
        try:
            with _translating_outages(connection):
                await connection.execute("COMMIT")
        except Unavailable as error:
            error.after_commit = True  # The commit may have succeeded, with only its reply lost.
            raise


@asynccontextmanager
async def _open_transaction(connection: Any, begin: str, lock_timeout: float | None) -> AsyncIterator[Transaction]:
    """It rolls back after a failure. Otherwise the caller ends the transaction."""
    try:
        with _translating_outages(connection):
            await connection.execute(begin, timeout=lock_timeout)
        yield _Session(connection)
    except BaseException:
        await _roll_back(connection)
        raise


async def _roll_back(connection: Any) -> None:
    """If this fails or is cancelled, the pool rolls back or drops the connection."""
    with suppress(Unavailable), _translating_outages(connection):
        await connection.execute("ROLLBACK", timeout=TIMEOUT)


@asynccontextmanager
async def _acquire(pool: "asyncpg.Pool[Any]") -> AsyncIterator[Any]:
    with _translating_connect_errors():
        connection = await pool.acquire(timeout=TIMEOUT)
    try:
        yield connection
    finally:
        with suppress(*_OUTAGES, asyncpg.InterfaceError):  # The pool has dropped it, and the work is already decided.
            await pool.release(connection)


@asynccontextmanager
async def _connect_without_timeout(target: Target) -> AsyncIterator[Any]:
    """A connection with no limit on its queries' time. It prepares no named statement, so it passes any pooler."""
    with _translating_connect_errors():
        connection = await asyncpg.connect(
            target.dsn, ssl=target.tls, timeout=target.connect_timeout, statement_cache_size=0
        )
    try:
        await _set_codecs(connection)
        yield connection
    except (asyncpg.PostgresError, asyncpg.InterfaceError, OSError) as error:
        raise Unavailable(_cause(error)) from error
    finally:
        connection.terminate()


def _pool(target: Target, size: int) -> "asyncpg.Pool[Any]":
    async def skip_reset(_: object) -> None:
        """By default each return to the pool costs a query, to undo settings that we never make."""

    return asyncpg.create_pool(
        target.dsn,
        ssl=target.tls,
        statement_cache_size=0 if target.is_pooled else STATEMENT_CACHE_SIZE,
        server_settings={"search_path": target.search_path} if target.search_path and not target.is_pooled else None,
        min_size=0,  # With a minimum, asyncpg would reconnect through an outage and log a traceback each time.
        max_size=size,
        init=_set_codecs,
        reset=skip_reset,
        timeout=target.connect_timeout,
        command_timeout=QUERY_SECONDS,
    )


async def _set_codecs(connection: Any) -> None:
    # The sum of BIGINTs is NUMERIC, which would otherwise arrive as a Decimal.
    await connection.set_type_codec("numeric", schema="pg_catalog", encoder=str, decoder=int, format="text")


@lru_cache(maxsize=1024)
def _with_numbered_parameters(sql: str, *types: type) -> str:
    """Each `?` becomes `$n` with its value's type. Left to guess, PostgreSQL takes `? = 0` for 32 bits."""
    casts = ("::bigint" if issubclass(one, int) else "::text" if issubclass(one, str) else "" for one in types)
    marks = (f"${number}{cast}" for number, cast in enumerate(casts, 1))
    return re.sub(r"\?", lambda _: next(marks), sql) if types else sql


def _storable(value: Value) -> Value:
    """PostgreSQL's text cannot hold a NUL."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


@contextmanager
def _translating_outages(connection: Any) -> Iterator[None]:
    try:
        yield
    except _OUTAGES as error:
        if connection and isinstance(error, TimeoutError):
            connection.terminate()  # It may never answer, so do not reuse it.
        raise Unavailable(_cause(error)) from error
    except asyncpg.InterfaceError as error:
        if isinstance(error, ValueError):  # A bug in the query, not an outage.
            raise
        raise Unavailable("the connection was lost") from error


@contextmanager
def _translating_connect_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:  # First, since a certificate that fails its check is a ValueError too.
        raise Unavailable(_cause(error)) from None
    except ValueError:  # Its message may quote the password.
        raise Unavailable("the address is malformed. Percent-encode any signs in the password") from None
    except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise Unavailable(_cause(error)) from None


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "it does not answer in time"
    if isinstance(error, ConnectionRefusedError):
        return "no server listens there"
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = error.verify_message.rstrip(".")
        return (
            f"its certificate fails the check that sslmode or channel_binding asks for ({reason})."
            " If its host has its own authority, download that certificate and add sslrootcert=FILE to the address"
        )
    if isinstance(error, socket.gaierror) or getattr(error, "errno", None) in (errno.ENETUNREACH, errno.EADDRNOTAVAIL):
        return "its host is unknown or out of reach. For an internal or IPv6 address, use the public or pooled one"
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
