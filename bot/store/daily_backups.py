"""One backup for each day in UTC, of which the newest few are kept."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, date, datetime
from pathlib import Path

from bot.database_address import Address
from bot.store import backups
from bot.store.session import StoreError

log = logging.getLogger(__name__)

LOOK_SECONDS = 3600
_OURS = "critfizzle-daily-????-??-??.db"


@asynccontextmanager
async def running(address: Address, folder: Path, kept: int) -> AsyncIterator[None]:
    async def keep_looking() -> None:
        while True:
            try:
                await take_if_due(address, folder, kept, datetime.now(UTC).date())
            except (StoreError, OSError) as error:
                log.error("Today's backup failed, and will be tried again in an hour. %s", error)
            await asyncio.sleep(LOOK_SECONDS)

    backups.make_folder(folder)  # A wrong path stops the start, when someone is watching.
    task = asyncio.create_task(keep_looking())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


async def take_if_due(address: Address, folder: Path, kept: int, today: date) -> None:
    """The folder is the only record, so restarts neither repeat nor skip a day."""
    file = backups.make_folder(folder) / f"critfizzle-daily-{today}.db"
    if not file.exists():
        await backups.backup(address, file)
        log.info("Backed up the database to %s.", file)
        _rotate(file, kept)


def _rotate(newest: Path, kept: int) -> None:
    for old in sorted(set(newest.parent.glob(_OURS)) - {newest}, reverse=True)[kept - 1 :]:
        old.unlink()
