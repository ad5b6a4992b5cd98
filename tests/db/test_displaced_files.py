"""A SQLite file that is parted from its `-wal`, after a crash or under a running bot."""

import asyncio
import logging
import shutil
import sqlite3
import tempfile
from contextlib import closing

import pytest

from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.core.errors import Unavailable
from bot.db import backups, drivers
from bot.db.protocols import StoreError
from bot.db.store import Store
from tests.databases import contents, open_unsynced


@pytest.fixture
def file(tmp_path):
    (tmp_path / "live").mkdir()
    return tmp_path / "live" / "bot.db"


@pytest.fixture
async def store(file, tmp_path):
    """With 3 payments. `stopped.db` is a copy by hand that has 1, and `backup.db` has 2."""
    store = await open_unsynced(file)
    await pay(store)
    await store.close()
    shutil.copy(file, tmp_path / "stopped.db")
    await (await open_unsynced(file)).close()
    store = await open_unsynced(file)
    await pay(store)
    await backups.backup(file, tmp_path / "backup.db")
    await pay(store)
    yield store
    await store.close()


async def pay(store, server=1):
    async with store.transaction(server) as tx:
        await ledger_repo.transfer(tx, server, ARENA, 5, 10, "start", at=0)
        await ledger_repo.size(tx)  # Lets others queue behind it.


async def payments(file):
    return len((await contents(file))["ledger"])


def crash(file, name="crashed"):
    """What a kill would leave now, in a folder of its own."""
    return shutil.copytree(file.parent, file.parent.with_name(name)) / file.name


def wal(file):
    return file.with_name(f"{file.name}-wal")


def unstamped(file):
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 0")
    return file


SWAPS = {
    "missing": lambda file, folder: None,
    "empty": lambda file, folder: file.touch(),
    "a backup": lambda file, folder: shutil.copy(folder / "backup.db", file),
    "an older release's backup": lambda file, folder: shutil.copy(unstamped(folder / "backup.db"), file),
    "an earlier copy": lambda file, folder: shutil.copy(folder / "stopped.db", file),
    "no database": lambda file, folder: file.write_text("Buy more dice. " * 100),
}


@pytest.mark.parametrize("swap", SWAPS)
async def test_nothing_touches_an_orphaned_wal_and_its_remedy_works(store, file, tmp_path, swap):
    file = crash(file)
    moved = file.rename(tmp_path / "moved.db")
    SWAPS[swap](file, tmp_path)
    before = {path: path.read_bytes() for path in file.parent.iterdir()}
    for use in (
        Store.open(file),
        drivers.connect(file, exclusive=False),
        contents(file),
        backups.backup(file, tmp_path / "new.db"),
        backups.restore(tmp_path / "backup.db", file),
    ):
        with pytest.raises((StoreError, Unavailable), match=r"bot\.db-wal holds the latest data.*Put that file back"):
            await use
    assert {path: path.read_bytes() for path in file.parent.iterdir()} == before
    wal(file).rename(wal(moved))
    assert await payments(moved) == 3


async def test_the_wal_of_a_linked_file_is_found(store, file, tmp_path):
    file = crash(file)
    (link := tmp_path / "link.db").symlink_to(file)
    file.unlink()
    with pytest.raises(StoreError, match="it is missing"):
        await Store.open(link)


async def test_a_wal_is_not_left_behind_for_a_link_to_its_moved_file(store, file, tmp_path):
    file = crash(file)
    file.symlink_to(moved := file.rename(tmp_path / "moved.db"))
    with pytest.raises(StoreError, match=r"it is now a link.* move the -wal to .*moved\.db-wal"):
        await (await Store.open(file)).close()
    wal(file).rename(wal(moved))
    wal(file).symlink_to(wal(moved))  # As `ln -s elsewhere/bot.db* .` would.
    assert await payments(file) == 3


async def test_an_empty_wal_left_by_a_reader_is_ignored(file):
    wal(file).touch()
    await (await Store.open(file)).close()


async def test_across_checkpoints_a_wal_takes_its_own_file_and_no_other(store, file, tmp_path):
    """These commits do not grow the file, so SQLite itself would leave its header out of the `-wal`."""
    await store._driver._writer.connection.execute("PRAGMA wal_autocheckpoint = 3")
    for number in range(8):
        await asyncio.sleep(0.011)  # A file's time may count in hundredths of a second.
        async with store.transaction(1) as tx:
            await tx.run("DELETE FROM wakeups")
            await tx.run("INSERT INTO wakeups VALUES (1, ?)", number)
        crashed = crash(file, str(number))
        assert (await contents(crashed))["wakeups"] == {(1, number)}
        shutil.copy(tmp_path / "backup.db", crashed)
        with pytest.raises(StoreError, match="not the file that was here"):
            await Store.open(crashed)


async def test_a_file_with_an_interrupted_checkpoint_still_matches_its_wal(store, file):
    async with store.transaction(1) as tx:
        await tx.run("INSERT INTO settings VALUES (1, ?)", "x" * 100_000)
    crashed = crash(file)
    await store._driver._writer.checkpoint()
    with crashed.open("r+b") as partly:
        partly.write(file.read_bytes()[:4096])
    assert await payments(crashed) == 3


async def test_a_crash_of_the_last_release_opens_whole(file):
    await (await Store.open(file)).close()
    with closing(sqlite3.connect(unstamped(file), isolation_level=None)) as old:
        old.execute("INSERT INTO settings VALUES (1, ?)", ["x" * 100_000])
        crashed = crash(file)
    store = await Store.open(crashed)
    assert await store.reader.count("SELECT COUNT(*) FROM settings") == 1
    await store.close()


DISPLACEMENTS = {
    "moved": lambda file, folder: file.rename(folder / "moved.db"),
    "deleted": lambda file, folder: file.unlink(),
    "replaced": lambda file, folder: (folder / "backup.db").replace(file),
    "the wal deleted": lambda file, folder: wal(file).unlink(),
    "all deleted": lambda file, folder: [path.unlink() for path in file.parent.iterdir()],
}


@pytest.mark.parametrize("displace", DISPLACEMENTS)
async def test_a_running_bot_stops_writing_and_saves_what_it_has(store, file, tmp_path, displace, caplog):
    async def pay_meanwhile():
        async with store.transaction(1) as tx:
            await ledger_repo.transfer(tx, 1, ARENA, 5, 10, "start", at=0)
            DISPLACEMENTS[displace](file, tmp_path)

    for payment in (pay_meanwhile(), pay(store)):
        with pytest.raises(Unavailable, match="moved, deleted or replaced"):
            await payment
        assert not await store.probe()
    await store.close()
    [rescued] = file.parent.glob("bot-rescued-*")
    assert rescued.stat().st_mode & 0o077 == 0
    assert await payments(rescued) == 3
    assert sorted(record.levelno for record in caplog.records) == [logging.WARNING, logging.ERROR]


async def test_a_shared_commit_fails_for_all_if_the_file_has_gone(store, file):
    async def delete():
        async with store.transaction(3):
            file.unlink()

    errors = await asyncio.gather(pay(store, 1), pay(store, 2), delete(), return_exceptions=True)
    assert [type(error) for error in errors] == [Unavailable] * 3


async def test_a_file_that_is_moved_unnoticed_is_whole_after_the_stop(store, file, tmp_path):
    moved = file.rename(tmp_path / "moved.db")
    await store.close()
    assert await payments(moved) == 3


async def test_a_file_that_is_put_back_ends_the_outage(store, file, tmp_path):
    moved = file.rename(tmp_path / "moved.db")
    assert not await store.probe()
    moved.rename(file)
    assert await store.probe()
    await pay(store)
    assert await payments(file) == 4


@pytest.mark.parametrize("source", ["backup.db", "stopped.db"])
async def test_a_file_that_is_copied_over_the_live_one_is_left_as_it_is(store, file, tmp_path, source):
    shutil.copyfile(tmp_path / source, file)
    with pytest.raises(Unavailable, match="overwritten"):
        await pay(store)
    await store.close()
    assert file.read_bytes() == (tmp_path / source).read_bytes()


async def test_an_emptied_file_is_reported_as_an_outage(store, file):
    await store._driver._writer.connection.execute("PRAGMA shrink_memory")
    file.write_bytes(b"")
    with pytest.raises(Unavailable, match="overwritten"):
        async with store.transaction(1) as tx:
            await tx.all("SELECT * FROM fighters")


async def test_another_programs_writes_and_checkpoints_are_no_outage(store, file):
    guest = Store(await drivers.connect(file, exclusive=False))
    for writer in (guest, store, guest, store):
        await pay(writer)
        with closing(sqlite3.connect(file)) as shell:
            shell.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    await guest.close()
    assert await payments(file) == 7


async def test_a_database_whose_folder_is_deleted_is_saved_elsewhere(store, file, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shutil.rmtree(file.parent)
    assert not await store.probe()
    await store.close()
    [rescued] = tmp_path.glob("bot-rescued-*")
    assert (await payments(rescued), rescued.stat().st_mode & 0o077) == (3, 0)
    assert f"with every commit, as {rescued}" in caplog.text


async def test_emptying_the_wal_amid_shared_commits_loses_none_and_keeps_the_stamps(store, file, tmp_path):
    for number in range(3):
        await asyncio.gather(pay(store, 1), pay(store, 2), store.erase_deleted(), pay(store, 3))
        await pay(store)
        crashed = crash(file, f"crashed {number}")
        assert await payments(crashed) == 3 + 4 * (number + 1)
    shutil.copy(tmp_path / "backup.db", crashed)
    with pytest.raises(StoreError, match="not the file that was here"):
        await contents(crashed)
