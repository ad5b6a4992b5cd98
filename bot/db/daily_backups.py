"""One backup for each day in UTC, of which the newest few are kept."""

import asyncio
import glob
import logging
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, date, datetime
from pathlib import Path

from bot.core.database_address import Address, is_postgres
from bot.db import backups, drivers
from bot.db.drivers import sqlite
from bot.db.protocols import StoreError

log = logging.getLogger(__name__)

CHECK_SECONDS = 3600
MIN_UPGRADE_BACKUP_DAYS = 30
_PREFIX = "critfizzle-daily-"


@asynccontextmanager
async def running(address: Address, folder: Path, kept: int) -> AsyncIterator[None]:
    async def check_hourly() -> None:
        while True:
            try:
                await take_if_due(address, folder, kept, datetime.now(UTC).date())
            except (StoreError, OSError) as error:
                log.error("Today's backup failed, and will be tried again in an hour. %s", error)
            await asyncio.sleep(CHECK_SECONDS)

    backups.make_folder(folder)  # Fail at startup on a wrong path, while the operator is watching.
    task = asyncio.create_task(check_hourly())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def take_if_due(address: Address, folder: Path, kept: int, today: date) -> None:
    """Back up unless today's file exists, so that restarts neither repeat nor skip a day. Then delete old ones."""
    file = backups.make_folder(folder) / f"{_PREFIX}{today}{_suffix(address)}"
    if not file.exists():
        require_disk_space(address, folder)
        await backups.backup(address, file)
        log.info("Backed up the database to %s.", file)
        for old in [one for one in existing(address, folder) if one != file][kept - 1 :]:
            old.unlink()
        # These hold what members have deleted since, so they must not stay for ever either.
        for old, day in backups.pre_migration_backups(address, folder):
            if (today - day).days > max(kept, MIN_UPGRADE_BACKUP_DAYS):
                old.unlink()


def keep_last_if_database_is_missing(address: Address, folder: Path) -> None:
    """Take a lost database's last backup out of the rotation, or the new database's backups would replace it."""
    with drivers.as_store_error(address):
        if is_postgres(address) or sqlite.is_file(Path(address)):
            return
    if not (files := existing(address, folder)):
        return
    kept = folder / f"{Path(address).stem}-kept-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db"
    try:
        files[0].rename(kept)
    except OSError as error:
        raise StoreError(f"{address} is missing, and its backup {files[0]} cannot be kept: {error.strerror}.") from None
    log.warning("%s is missing, so the bot starts empty. Its last backup, %s, is kept as %s.", address, files[0], kept)


def existing(address: Address, folder: Path) -> list[Path]:
    """This database's daily backups, the newest first."""
    return sorted(folder.glob(f"{_PREFIX}????-??-??{glob.escape(_suffix(address))}"), reverse=True)


def _suffix(address: Address) -> str:
    """Databases in one folder share a backup folder, so a backup names its database unless that is the default."""
    name = "critfizzle" if is_postgres(address) else Path(address).name.removesuffix(".db")
    return ".db" if name == "critfizzle" else f"-{name}.db"


def require_disk_space(address: Address, folder: Path) -> None:
    """A backup that filled the disk would stop the games."""
    if not is_postgres(address) and shutil.disk_usage(folder).free < 2 * Path(address).stat().st_size:
        raise StoreError(f"The disk of {folder} is nearly full. Free some space, or lower backups_kept.")
