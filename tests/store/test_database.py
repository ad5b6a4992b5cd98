import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.store import ledger, schema
from bot.store.database import Store
from bot.store.ids import new_id
from bot.store.session import StoreError


@pytest.fixture
async def store(tmp_path):
    store = await Store.open(tmp_path / "a database?#%.db")
    yield store
    await store.close()


async def pay(tx):
    await ledger.transfer(tx, 1, ledger.ARENA, 5, 10, "start", at=0)
    assert await ledger.size(tx), "a read sends the waiting writes, and sees them"


async def test_commits_are_durable(store):
    async with store.transaction(1) as tx:
        assert tuple(await tx.one("PRAGMA journal_mode")) == ("wal",)
        assert await tx.count("PRAGMA synchronous") == 2  # FULL


async def test_readers_do_not_see_uncommitted_gold(store):
    async with store.transaction(1) as tx:
        await pay(tx)
        assert await ledger.size(store.reader) == 0
    assert await ledger.size(store.reader) == 1


@pytest.mark.parametrize("pauses", range(12))
async def test_a_task_cancelled_at_any_point_leaves_all_or_nothing(store, pauses):
    async def write():
        async with store.transaction(1) as tx:
            await pay(tx)
            await asyncio.Event().wait()

    task = asyncio.create_task(write())
    for _ in range(pauses):
        await asyncio.sleep(0.0001)
    task.cancel()
    async with store.transaction(1) as tx:
        await pay(tx)
    assert (await ledger.size(store.reader), await ledger.mismatches(store.reader)) == (1, [])


async def test_a_write_that_fails_only_at_the_commit_takes_the_others_with_it(store):
    async def write():
        async with store.transaction(1) as tx:
            await pay(tx)
            for _ in range(2):
                await tx.run("INSERT INTO wakeups VALUES (1, 0)")

    with pytest.raises(sqlite3.IntegrityError):
        await write()
    async with store.transaction(1) as tx:
        assert (await ledger.size(tx), await tx.count("SELECT COUNT(*) FROM wakeups")) == (0, 0)


async def test_a_failing_migration_changes_nothing(tmp_path, monkeypatch):
    path, released = tmp_path / "bot.db", schema.migrations()
    await (await Store.open(path)).close()
    monkeypatch.setattr(schema, "migrations", lambda: released | {99: "CREATE TABLE half (x TEXT);\nNONSENSE;\n"})
    with pytest.raises(StoreError):
        await Store.open(path)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT version FROM critfizzle_schema").fetchall() == [(max(released),)]
        assert not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'half'").fetchall()


async def test_an_older_database_is_migrated_with_its_rows(tmp_path, monkeypatch):
    path, first = tmp_path / "bot.db", {1: schema.migrations()[1]}
    with monkeypatch.context() as older:
        older.setattr(schema, "migrations", lambda: first)
        store = await Store.open(path)
        async with store.transaction(1) as tx:
            await pay(tx)
        await store.close()
    store = await Store.open(path)
    assert (await schema.version(store.reader), await ledger.size(store.reader)) == (max(schema.migrations()), 1)
    await store.close()


async def test_another_programs_database_is_refused_untouched(tmp_path):
    path = tmp_path / "other.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE recipes (name TEXT)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="another program"):
        await Store.open(path)
    assert path.read_bytes() == before


def test_ids_rise_and_fit_a_bigint():
    ids = [new_id() for _ in range(1000)]
    assert ids == sorted(set(ids))
    assert 0 < ids[-1] < 2**63
