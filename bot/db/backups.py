"""Copies of the database. Whichever database it came from, a backup is a SQLite file that the bot could run on."""

import asyncio
import os
import re
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from datetime import UTC, date, datetime
from graphlib import TopologicalSorter
from pathlib import Path

from bot.core.database_address import Address, display_address, is_postgres
from bot.core.errors import Unavailable
from bot.db import drivers, schema, shard_leases
from bot.db.drivers import sqlite, sqlite_lock
from bot.db.protocols import Reader, ReadSnapshot, StoreError, Transaction

BATCH = 2000
DRAFT_PREFIX = ".critfizzle-draft-"
ABANDONED_AFTER_SECONDS = 12 * 3600


async def backup(address: Address, file: Path) -> None:
    """Safe while the bot writes. The file appears whole and checked, or not at all, and replaces none."""
    with _atomic_write(file) as draft:
        async with drivers.read_snapshot(address) as source:
            version = await _version_of(source, address)
            if is_postgres(address):
                async with _migration_transaction(draft) as tx:
                    await schema.migrate(tx, version)
                    await _copy_tables(source, tx, await _table_columns(tx))
        if not is_postgres(address):
            await asyncio.to_thread(sqlite.duplicate, Path(address), draft)
        await asyncio.to_thread(sqlite.make_portable, draft)
        async with drivers.read_snapshot(draft) as copy:
            if faults := await copy.integrity_problems():
                raise StoreError(f"Nothing was copied, because {display_address(address)} is unsound. {faults[0]}")


async def before_migration(address: Address, version: int, folder: Path | None) -> Path:
    beside = _as_file(address)
    name = f"{beside.stem}-schema-{version}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
    file = make_folder(folder) / name if folder else beside.with_name(name)
    await backup(address, file)
    return file


def pre_migration_backups(address: Address, folder: Path) -> Iterator[tuple[Path, date]]:
    """The backups that `before_migration` made in the folder or beside the database, each with its date."""
    beside = _as_file(address)
    name = re.compile(rf"{re.escape(beside.stem)}-schema-\d+-(\d{{8}})-\d{{6}}-\d{{6}}\.db")
    for file in {file for place in (folder, beside.parent) for file in place.resolve().glob("*-schema-*.db")}:
        if found := name.fullmatch(file.name):
            yield file, date.fromisoformat(found[1])


def _as_file(address: Address) -> Path:
    return Path("critfizzle.db") if is_postgres(address) else Path(address)


async def restore(file: Path, address: Address) -> None:
    """The target must be a file that does not exist, or a PostgreSQL database with no rows."""
    if not is_postgres(address):
        with drivers.as_store_error(address):
            if not sqlite.is_file(Path(address)):
                await asyncio.to_thread(sqlite.require_unlocked, Path(address))
        await backup(file, Path(address))
        return
    with tempfile.TemporaryDirectory() as folder:
        upgraded = Path(folder, "upgraded.db")
        await backup(file, upgraded)
        async with _migration_transaction(upgraded) as tx:
            await schema.migrate(tx)
        async with drivers.read_snapshot(upgraded) as source, _migration_transaction(address) as tx:
            await schema.migrate(tx)
            await shard_leases.delete_released(tx)  # A bot that only started and stopped has left no data.
            layout = await _table_columns(source)
            for table in layout:
                if await tx.one(f"SELECT 1 FROM {table} LIMIT 1"):
                    raise StoreError(
                        f"{display_address(address)} holds data, and nothing is ever overwritten. Use an empty one."
                    )
            await _copy_tables(source, tx, layout)


async def move(file: Path, address: Address) -> None:
    """Like `restore`, but fails if a bot is running on the file, since its later writes would be lost."""
    with drivers.as_store_error(file), closing(await asyncio.to_thread(sqlite_lock.acquire, file)):
        await restore(file, address)


def make_folder(folder: Path) -> Path:
    with _explaining_write_errors(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


async def _version_of(source: Reader, address: Address) -> int:
    if not (version := await schema.version(source)):
        raise StoreError(f"The database {display_address(address)} is empty, so there is nothing to copy.")
    await schema.require_every_table(source)
    return version


async def _table_columns(file: Reader) -> dict[str, list[str]]:
    """The columns of a SQLite file's tables, each table after those that it refers to."""
    parents = {
        table: {row["table"] for row in await file.all(f"PRAGMA foreign_key_list({table})")}
        for table in sorted(await file.tables() - {"critfizzle_schema"})
    }
    return {
        table: [row["name"] for row in await file.all(f"PRAGMA table_info({table})")]
        for table in TopologicalSorter(parents).static_order()
    }


async def _copy_tables(source: ReadSnapshot, target: Transaction, layout: dict[str, list[str]]) -> None:
    for table, columns in layout.items():
        async for rows in source.batches(f"SELECT {', '.join(columns)} FROM {table}", BATCH):
            await target.insert_all(table, columns, rows)


@asynccontextmanager
async def _migration_transaction(address: Address) -> AsyncIterator[Transaction]:
    with drivers.as_store_error(address):
        driver = await drivers.connect(address)
        try:
            async with driver.migration_transaction() as tx:
                yield tx
        finally:
            await driver.close()


@contextmanager
def _atomic_write(file: Path) -> Iterator[Path]:
    """Yield a temporary path, which is renamed to `file` if the block succeeds."""
    _require_free(file)
    parent = file.absolute().parent
    _delete_abandoned_drafts(parent)
    with (
        _explaining_write_errors(file),
        tempfile.TemporaryDirectory("", DRAFT_PREFIX, parent, ignore_cleanup_errors=True) as folder,
    ):
        draft = Path(folder, "draft.db")
        yield draft
        draft.chmod(0o600)  # It holds the seeds of running games.
        _require_free(file)
        draft.rename(file)


def _require_free(file: Path) -> None:
    for taken in (file, Path(f"{file}-wal")):
        if os.path.lexists(taken):
            raise StoreError(f"{taken} is already there, and nothing is ever overwritten. Move it, or name another.")


def _delete_abandoned_drafts(folder: Path) -> None:
    """A backup that was killed leaves its draft, with members' data that no rotation would ever remove."""
    with suppress(OSError):
        for draft in folder.glob(f"{DRAFT_PREFIX}*"):
            if draft.stat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
                shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _explaining_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise StoreError(f"Cannot write {path}: its folder does not exist.") from None
    except (OSError, Unavailable) as error:
        raise StoreError(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.") from None
