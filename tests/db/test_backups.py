import asyncio
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, timedelta

import pytest

from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.core.database_address import is_postgres
from bot.db import backups, daily_backups, drivers, shard_leases
from bot.db.protocols import StoreError
from tests.databases import contents, open_unsynced


@pytest.fixture
async def store(database):
    store = await open_unsynced(database)
    await pay(store)
    yield store
    await store.close()


@pytest.fixture
def empty(request, tmp_path):
    """A second database of the same kind."""
    return request.getfixturevalue("cluster").new_database() if request.config.option.postgres else tmp_path / "new.db"


async def pay(store):
    async with store.transaction(1) as tx:
        await ledger_repo.transfer(tx, 1, ARENA, 5, 10, "purchase", at=0, ware="Zoë's 🎲")


async def test_backups_taken_while_writes_go_on_are_each_whole(store, database, tmp_path, monkeypatch):
    async def keep_paying():
        while True:
            await pay(store)

    monkeypatch.setattr(backups, "BATCH", 7)
    payer, sizes = asyncio.create_task(keep_paying()), []
    for number in range(4):
        before = await ledger_repo.size(store.reader)
        await backups.backup(database, file := tmp_path / f"{number}.db")
        async with drivers.read_snapshot(file) as copy:
            sizes.append(await ledger_repo.size(copy))
            assert await ledger_repo.mismatches(copy) == []
            assert before <= sizes[-1] == await copy.count("SELECT COUNT(*) FROM receipts")
    assert payer.cancel()
    await asyncio.wait([payer])
    assert sizes == sorted(set(sizes)), "writes went on"


async def test_a_restored_database_equals_the_original_and_is_never_overwritten(store, database, empty, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    await backups.backup(database, file := folder / "backup.db")
    await backups.restore(file, empty)
    assert await contents(empty) == await contents(database)
    assert list(folder.iterdir()) == [file]
    assert file.stat().st_mode & 0o077 == 0

    await pay(store)
    latest = await contents(database)
    for overwrite in (backups.restore(file, database), backups.backup(database, file)):
        with pytest.raises(StoreError, match="nothing is ever overwritten"):
            await overwrite
    assert await contents(database) == latest != await contents(file)


async def test_a_bot_that_has_only_started_keeps_a_backup_out_just_while_it_runs(store, database, cluster, tmp_path):
    await backups.backup(database, file := tmp_path / "backup.db")
    other = await open_unsynced(address := cluster.new_database())
    async with other.transaction(1) as tx:
        await shard_leases.replace(tx, [], [shard_leases.Lease(shard_leases.Shard(0, 1), 7, 0, None)])
    with pytest.raises(StoreError, match="holds data"):
        await backups.restore(file, address)
    async with other.transaction(1) as tx:
        await shard_leases.release(tx, 7, None)
    await other.close()
    await backups.restore(file, address)
    assert await contents(address) == await contents(database)


async def test_a_backup_is_not_restored_beside_a_stray_journal(store, database, tmp_path):
    await backups.backup(database, file := tmp_path / "backup.db")
    (tmp_path / "new.db-wal").touch()
    with pytest.raises(StoreError, match=r"new\.db-wal is already there"):
        await backups.restore(file, tmp_path / "new.db")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"PK\x03\x04" + data, "not a database"),
        (lambda data: data[: len(data) // 2], "malformed"),
        (lambda data: data[:-8192] + bytes(8192), "unsound|malformed"),
        (lambda data: data[:-100], "the end of the file is missing"),
    ],
)
async def test_a_corrupt_backup_restores_nothing(store, database, empty, tmp_path, spoil, cause):
    await backups.backup(database, file := tmp_path / "backup.db")
    (spoilt := tmp_path / "spoilt.db").write_bytes(spoil(file.read_bytes()))
    with pytest.raises(StoreError, match=cause):
        await backups.restore(spoilt, empty)
    await backups.restore(file, empty)


@pytest.mark.sqlite_only
async def test_a_database_with_a_broken_reference_makes_no_backup(store, database, tmp_path):
    with closing(sqlite3.connect(database)) as db:
        db.executescript("DELETE FROM ledger")
    with pytest.raises(StoreError, match=r"unsound.*missing row of ledger"):
        await backups.backup(database, tmp_path / "backup.db")
    assert not (tmp_path / "backup.db").exists()


async def test_each_day_gets_one_backup_and_only_old_daily_ones_go(store, database, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    (folder / "mine.db").touch()
    for day in (0, 0, 1, 2, 2):
        await daily_backups.take_if_due(database, folder, 2, date(2026, 12, 30) + timedelta(day))
        await pay(store)
    ending = ".db" if is_postgres(database) else f"-{database.name}"
    names = [f"critfizzle-daily-2026-12-31{ending}", f"critfizzle-daily-2027-01-01{ending}", "mine.db"]
    assert sorted(file.name for file in folder.iterdir()) == names
    assert [len((await contents(folder / name))["ledger"]) for name in names[:2]] == [3, 4]


async def test_databases_in_one_folder_each_keep_their_own_backups(tmp_path):
    for name in ("critfizzle.db", "beta.db", "beta.sqlite"):
        await (await open_unsynced(tmp_path / name)).close()
        for day in (1, 2):
            await daily_backups.take_if_due(tmp_path / name, tmp_path / "backups", 1, date(2027, 1, day))
    names = {file.name.removeprefix("critfizzle-daily-") for file in (tmp_path / "backups").iterdir()}
    assert names == {"2027-01-02.db", "2027-01-02-beta.db", "2027-01-02-beta.sqlite.db"}
    assert (tmp_path / "backups").stat().st_mode & 0o077 == 0


async def test_the_backup_from_an_upgrade_goes_after_a_month(store, database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, today = tmp_path / "backups", datetime.now(UTC).date()
    copies = [await backups.before_migration(database, 18, place) for place in (None, folder)]
    (mine := tmp_path / "other-schema-18-20200101-000000-000000.db").touch()
    for days, left in [(30, True), (32, False)]:
        await daily_backups.take_if_due(database, folder, 7, today + timedelta(days))
        assert [file.exists() for file in (*copies, mine)] == [left, left, True]


@pytest.mark.sqlite_only
async def test_a_daily_backup_leaves_room_for_the_games(store, database, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=database.stat().st_size)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(StoreError, match="nearly full"):
        await daily_backups.take_if_due(database, tmp_path / "backups", 7, date(2027, 1, 1))
    assert not list((tmp_path / "backups").iterdir())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [("DROP TABLE macros", r"lost tables \(macros\)"), ("DELETE FROM critfizzle_schema", "record of its version")],
)
async def test_a_backup_that_has_lost_a_part_restores_nothing(store, database, empty, tmp_path, spoil, cause):
    await backups.backup(database, file := tmp_path / "backup.db")
    with closing(sqlite3.connect(file)) as db:
        db.executescript(spoil)
    with pytest.raises(StoreError, match=cause):
        await backups.restore(file, empty)


@pytest.mark.sqlite_only
async def test_nothing_is_restored_under_a_bot_whose_file_was_moved(store, database, tmp_path):
    assert database.stat().st_mode & 0o077 == 0
    await backups.backup(database, file := tmp_path / "backup.db")
    for suffix in ("", "-wal", "-shm"):
        database.with_name(database.name + suffix).rename(tmp_path / f"old.db{suffix}")
    with pytest.raises(StoreError, match="a running Critfizzle has it"):
        await backups.restore(file, database)


async def test_a_file_that_appears_during_a_backup_is_kept(store, database, tmp_path):
    copying = asyncio.create_task(backups.backup(database, file := tmp_path / "backup.db"))
    await asyncio.sleep(0)
    file.write_text("mine")
    with pytest.raises(StoreError, match="nothing is ever overwritten"):
        await copying
    assert file.read_text() == "mine"


async def test_the_draft_of_a_killed_backup_goes_and_that_of_a_running_one_stays(store, database, tmp_path):
    killed, running = (tmp_path / f"{backups.DRAFT_PREFIX}{name}" for name in ("a", "b"))
    for draft in (killed, running):
        draft.mkdir()
        (draft / "draft.db").touch()
    os.utime(killed, (0, 0))
    await backups.backup(database, tmp_path / "backup.db")
    assert (killed.exists(), running.exists()) == (False, True)


async def test_the_backups_of_a_new_database_never_push_out_the_last_of_a_lost_one(tmp_path, caplog):
    file, folder = tmp_path / "critfizzle.db", tmp_path / "backups"

    async def run_on(day):
        daily_backups.keep_last_if_database_is_missing(file, folder)
        store = await open_unsynced(file)
        await pay(store)
        await daily_backups.take_if_due(file, folder, 2, date(2027, 1, day))
        await store.close()

    for day in range(1, 5):
        await run_on(day)
    assert not list(folder.glob("*-kept-*"))
    file.unlink()
    for day in range(4, 7):
        await run_on(day)
    [kept] = folder.glob("*-kept-*")
    assert len((await contents(kept))["ledger"]) == 4
    assert str(kept) in caplog.text
    assert len(daily_backups.existing(file, folder)) == 2
