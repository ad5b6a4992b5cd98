"""Checks of the database and its backups."""

import os
from datetime import UTC, date, datetime
from pathlib import Path

from bot.app.doctor.report import Report
from bot.core.config import Config, require_persistent_database
from bot.core.database_address import Address, display_address, is_postgres
from bot.core.errors import Fatal
from bot.db import daily_backups, drivers, schema
from bot.db.protocols import StoreError

MAX_BACKUP_AGE_DAYS = 1
"""Yesterday's backup is recent enough, since today's may not be due yet."""


async def check_database(config: Config, report: Report) -> None:
    address = config.database
    try:
        require_persistent_database(config)
        await drivers.require_writable(address)
        version = await _checked_version(address) if is_postgres(address) or _exists(address) else 0
    except Fatal as error:
        report.problem("Database", str(error))
    except StoreError as error:
        report.problem("Database", str(error), "Correct that or the database setting, or restore a backup.")
    else:
        if not version:
            report.ok("Database", f"{display_address(address)} holds nothing yet. The first start sets it up.")
        elif version < schema.latest():
            report.ok("Database", f"{display_address(address)} is sound. The next start backs it up and upgrades it.")
        else:
            report.ok("Database", f"{display_address(address)} is sound and up to date.")


async def check_backups(config: Config, report: Report) -> None:
    address, folder = config.database, config.daily_backup_folder
    if not folder:
        advice = "Use your PostgreSQL host's, or set backup_folder." if config.backups_kept else "backups_kept is 0."
        report.note("Backups", f"The bot takes none. {advice}")
        return
    if not (nearest := _nearest_writable(folder)):
        report.problem("Backups", f"This user cannot write to {folder}.", "Allow it, or set backup_folder.")
        return
    try:
        if _exists(address):
            daily_backups.require_disk_space(address, nearest)
    except StoreError as error:
        report.problem("Backups", str(error))
        return
    if not (files := daily_backups.existing(address, folder)):
        report.note("Backups", f"There are none in {folder} yet. The bot takes one as it starts.")
        return
    try:
        if not await _checked_version(files[0]):
            raise StoreError(f"{files[0]} is empty.")
    except StoreError as error:
        report.problem("Backups", str(error), "Delete that file, and take one now with `critfizzle backup`.")
        return
    if not (is_postgres(address) or _exists(address)):
        remedy = f"Put it back, or run `critfizzle restore {files[0]}`. Otherwise the next start begins empty."
        report.problem("Backups", f"They are of a database that is no longer at {address}.", remedy)
    elif (_last_used(address) - _day_written(files[0])).days > MAX_BACKUP_AGE_DAYS:
        remedy = "Start the bot, or if it is running, look in its log for why they fail."
        report.problem("Backups", f"The newest, {files[0]}, is out of date.", remedy)
    else:
        report.ok("Backups", f"{files[0]} is sound, and the newest of {len(files)}.")


async def _checked_version(address: Address) -> int:
    async with drivers.read_snapshot(address) as db:
        if version := await schema.version(db):
            await schema.require_every_table(db)
        if faults := await db.integrity_problems():
            raise StoreError(f"{display_address(address)} is unsound. {faults[0]}")
        return version


def _exists(address: Address) -> bool:
    return not is_postgres(address) and os.access(address, os.F_OK)


def _nearest_writable(folder: Path) -> Path | None:
    """The folder, or the one in which it would be made."""
    nearest = next(one for one in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(one))
    return nearest if os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir() else None


def _last_used(address: Address) -> date:
    """A backup's age is measured from this, since a stopped bot takes none. PostgreSQL keeps no such date."""
    return _day_written(Path(address)) if _exists(address) else datetime.now(UTC).date()


def _day_written(file: Path) -> date:
    return datetime.fromtimestamp(file.stat().st_mtime, UTC).date()
