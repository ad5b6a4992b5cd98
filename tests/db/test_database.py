import asyncio
import re
import sqlite3
from contextlib import closing

import asyncpg
import pytest

from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.arena.moderation import repo as moderation_repo
from bot.arena.moderation.rules import Act
from bot.core.errors import Unavailable
from bot.db import drivers, schema
from bot.db.ids import new_id
from bot.db.protocols import StoreError
from bot.db.store import Store


@pytest.fixture
async def store(database):
    store = await Store.open(database)
    yield store
    await store.close()


async def pay(tx):
    await ledger_repo.transfer(tx, 1, ARENA, 5, 10, "start", at=0)
    assert await ledger_repo.size(tx), "a read sends the waiting writes, and sees them"


@pytest.mark.sqlite_only
async def test_commits_are_durable(store):
    async with store.transaction(1) as tx:
        assert tuple(await tx.one("PRAGMA journal_mode")) == ("wal",)
        assert await tx.count("PRAGMA synchronous") == 2  # FULL


async def test_readers_do_not_see_uncommitted_gold(store):
    async with store.transaction(1) as tx:
        await pay(tx)
        assert await ledger_repo.size(store.reader) == 0
    assert await ledger_repo.size(store.reader) == 1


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
    assert (await ledger_repo.size(store.reader), await ledger_repo.mismatches(store.reader)) == (1, [])


async def test_a_write_that_fails_only_at_the_commit_takes_the_others_with_it(store):
    async def write():
        async with store.transaction(1) as tx:
            await pay(tx)
            for _ in range(2):
                await tx.run("INSERT INTO wakeups VALUES (1, 0)")

    with pytest.raises((sqlite3.IntegrityError, asyncpg.UniqueViolationError)):
        await write()
    async with store.transaction(1) as tx:
        assert (await ledger_repo.size(tx), await tx.count("SELECT COUNT(*) FROM wakeups")) == (0, 0)


async def test_a_failure_says_whether_its_own_task_has_already_committed(store):
    shared = Unavailable("its disk is full")

    async def fail():
        with pytest.raises(Unavailable) as caught:
            async with store.transaction(1):
                raise shared
        return caught.value.after_commit

    assert not await fail()
    async with store.transaction(1) as tx:
        await pay(tx)
    assert await fail()
    assert not await asyncio.create_task(fail())


async def test_a_commit_whose_answer_is_lost_may_have_happened(cluster):
    store = await Store.open(cluster.new_database())

    async def lose_the_connection():
        async with store.transaction(1) as tx:
            await store.reader.one(
                "SELECT pg_terminate_backend(?::int, 5000)", await tx.count("SELECT pg_backend_pid()")
            )

    with pytest.raises(Unavailable) as caught:
        await lose_the_connection()
    await store.close()
    assert caught.value.after_commit


async def test_one_servers_transactions_take_turns(store):
    async def top_up_once():
        async with store.transaction(1) as tx:
            if not await ledger_repo.size(tx):
                await pay(tx)

    await asyncio.gather(*(top_up_once() for _ in range(20)))
    assert await ledger_repo.size(store.reader) == 1


async def test_values_come_back_as_they_went_in(store):
    text, large = "Zoë 🎲 '?' $1 %s \\", 2**62
    async with store.transaction(large) as tx:
        await moderation_repo.record(tx, large, Act(0, large, text, points=large))
    assert (await moderation_repo.acts(store.reader, large, large, 0)).items == [Act(0, large, text, points=large)]
    assert type((await store.reader.one("SELECT SUM(points) FROM host_log"))[0]) is int


def test_no_column_is_narrower_in_postgresql_than_in_sqlite():
    assert not [script for script in schema.migrations().values() if re.search(r"\bINT(EGER)?\b", script)]


async def test_a_failing_migration_changes_nothing(database, tmp_path, monkeypatch):
    released = schema.migrations()
    await (await Store.open(database)).close()
    monkeypatch.setattr(schema, "migrations", lambda: released | {99: "CREATE TABLE half (x TEXT);\nNONSENSE;\n"})
    with pytest.raises(StoreError, match="NONSENSE"):
        await Store.open(database, tmp_path)
    async with drivers.read_snapshot(database) as db:
        assert await schema.version(db) == max(released)
        assert "half" not in await db.tables()


async def test_an_older_database_is_backed_up_and_then_migrated_with_its_rows(database, tmp_path, monkeypatch):
    first = {1: schema.migrations()[1]}
    with monkeypatch.context() as older:
        older.setattr(schema, "migrations", lambda: first)
        store = await Store.open(database)
        async with store.transaction(1) as tx:
            await pay(tx)
        await store.close()
    for _ in range(2):
        store = await Store.open(database, tmp_path / "backups")
        assert (await schema.version(store.reader), await ledger_repo.size(store.reader)) == (schema.latest(), 1)
        await store.close()
    [backup] = (tmp_path / "backups").iterdir()
    async with drivers.read_snapshot(backup) as db:
        assert (await schema.version(db), await ledger_repo.size(db)) == (1, 1)


async def test_with_no_backup_there_is_no_migration(database, tmp_path, monkeypatch):
    released = schema.migrations()
    await (await Store.open(database)).close()
    monkeypatch.setattr(schema, "migrations", lambda: released | {99: "CREATE TABLE more (x TEXT);\n"})
    (tmp_path / "taken").touch()
    with pytest.raises(StoreError, match=r"Cannot write .*taken"):
        await Store.open(database, tmp_path / "taken")
    async with drivers.read_snapshot(database) as db:
        assert await schema.version(db) == max(released)


async def test_a_newer_database_is_refused(database):
    store = await Store.open(database)
    async with store.transaction(1) as tx:
        await schema.write_version(tx, 999)
    await store.close()
    with pytest.raises(StoreError, match="newer Critfizzle"):
        await Store.open(database)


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


async def test_an_outage_lasts_while_only_the_writes_work(store, monkeypatch):
    """As when a server has no connection left for the readers."""

    async def refuse(*_):
        raise Unavailable("too many connections")

    with monkeypatch.context() as patch:
        patch.setattr(store._driver.reader, "all", refuse)
        assert [await store.probe() for _ in range(3)] == [False] * 3
    assert await store.probe()
