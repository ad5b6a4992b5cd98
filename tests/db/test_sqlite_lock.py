"""One bot to a SQLite file."""

import asyncio

import pytest

from bot.db import backups, drivers
from bot.db.drivers import sqlite_lock
from bot.db.protocols import StoreError
from bot.db.store import Store
from tests.databases import open_unsynced


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_lock, "LOCK_TIMEOUT", 0.01)
    monkeypatch.setattr(sqlite_lock, "POLL_SECONDS", 0.01)
    return tmp_path / "bot.db"


async def test_deleting_the_lock_file_lets_no_second_bot_in(file, tmp_path):
    first = await open_unsynced(file)
    (tmp_path / "bot.db-lock").unlink()
    try:
        for _ in range(2):  # The first try makes a new `-lock`.
            assert await sqlite_lock.is_locked(file)
            with pytest.raises(StoreError, match="a running Critfizzle has it"):
                await (await Store.open(file)).close()
        with pytest.raises(StoreError, match="a running Critfizzle has it"):
            await backups.move(file, tmp_path / "other.db")
        assert await first.probe()
    finally:
        await first.close()
    await (await Store.open(file)).close()


async def test_a_new_bot_waits_for_the_old_one_to_stop(file):
    old = await open_unsynced(file)
    waiting = asyncio.create_task(drivers.wait_until_free(file, 60))
    await drivers.wait_until_free(file, 0.1)  # This one gives up.
    was_waiting = not waiting.done()
    await old.close()
    await waiting
    assert was_waiting
    await (await Store.open(file)).close()


async def test_an_unreadable_lock_file_does_not_count_as_locked(file, tmp_path):
    (tmp_path / "bot.db-lock").mkdir()
    assert not await sqlite_lock.is_locked(file)
