"""SQLite or PostgreSQL, by the address. A failure to open either becomes a `StoreError`."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from bot.core.database_address import Address, display_address, is_postgres
from bot.core.errors import Unavailable
from bot.db import schema
from bot.db.drivers import sqlite, sqlite_lock
from bot.db.protocols import Driver, ReadSnapshot, StoreError


async def connect(address: Address, *, exclusive: bool = True) -> Driver:
    """With `exclusive=False`, a SQLite file may be shared with a running bot, which waits during each write."""
    if is_postgres(address):
        from bot.db.drivers import postgres

        return await postgres.Postgres.open(str(address))
    if sqlite.is_file(Path(address)):
        async with read_snapshot(address) as db:  # Opening a file to write changes it, so first see that it is ours.
            await schema.version(db)
    return await sqlite.Sqlite.open(Path(address), exclusive=exclusive)


async def wait_until_free(address: Address, seconds: float) -> None:
    """Give another bot that has the SQLite file time to stop, as it does in a rolling restart."""
    if not is_postgres(address):
        await sqlite_lock.wait_until_unlocked(Path(address), seconds)


@asynccontextmanager
async def read_snapshot(address: Address) -> AsyncIterator[ReadSnapshot]:
    """Read the database without changing it, even while the bot writes."""
    if is_postgres(address):
        from bot.db.drivers import postgres

        opening = postgres.read_snapshot(str(address))
    else:
        opening = sqlite.read_snapshot(Path(address))
    with as_store_error(address):
        async with opening as db:
            yield db


async def require_writable(address: Address) -> None:
    """Check as much as possible without writing or locking. The database need not exist yet."""
    with as_store_error(address):
        if is_postgres(address):
            from bot.db.drivers import postgres

            await postgres.check_server(str(address))
        else:
            sqlite.require_writable(Path(address))


def require_existing(address: Address) -> None:
    with as_store_error(address):
        if not (is_postgres(address) or sqlite.is_file(Path(address)) or Path(address).exists()):
            raise StoreError(f"There is no database at {address}.")


@contextmanager
def as_store_error(address: Address) -> Iterator[None]:
    try:
        yield
    except (Unavailable, schema.UnknownSchema) as error:
        raise StoreError(f"Cannot use the database {display_address(address)}: {error}.") from None
