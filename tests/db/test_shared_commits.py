"""Transactions that queue for SQLite share a commit, and each is still all or nothing."""

import asyncio
import sqlite3
from random import Random

import pytest

from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.core.errors import Refusal, Unavailable
from bot.db.store import Store
from tests.databases import contents, open_unsynced


@pytest.fixture
async def store(tmp_path):
    store = await open_unsynced(tmp_path / "bot.db")
    yield store
    await store.close()


async def pay(store, server, fate="commit"):
    async with store.transaction(server) as tx:
        await ledger_repo.transfer(tx, server, ARENA, 5, 10, "start", at=0)
        await ledger_repo.size(tx)
        await ledger_repo.transfer(tx, server, ARENA, 5, 1, "start", at=0)
        if fate == "refuse":
            raise Refusal("No.")
        if fate == "break a key":
            await tx.run("INSERT INTO wakeups VALUES (1, 0), (1, 0)")
        if fate == "fill the disk":
            await tx.run("INSERT INTO settings VALUES (?, ?)", server, "x" * 1_000_000)
        if fate == "lose all unheard":
            await tx.all("ROLLBACK")
            raise asyncio.CancelledError
        if fate == "lose all":  # As SQLite may, when the disk fails.
            await tx.all("ROLLBACK")
            raise Unavailable("its disk is full or failing")
    assert await balance(store, server) == 11, "it ended before its commit"


async def balance(store, server):
    return await ledger_repo.balance(store.reader, server, 5)


async def run_concurrently(store, fates):
    """Returns the type of each one's error."""
    payments = [pay(store, server, fate) for server, fate in enumerate(fates, 1)]
    errors = await asyncio.gather(*payments, return_exceptions=True)
    assert [await balance(store, server) for server, _ in enumerate(fates, 1)] == [0 if one else 11 for one in errors]
    assert await ledger_repo.mismatches(store.reader) == []
    await pay(store, 1000)
    return [error and type(error) for error in errors]


async def test_a_queue_takes_one_commit(store):
    statements = []
    await store._driver._writer.connection.set_trace_callback(statements.append)
    await asyncio.gather(*(pay(store, server) for server in range(1, 21)))
    assert statements.count("COMMIT") == 1


@pytest.mark.parametrize("seed", range(10))
async def test_a_failure_rolls_back_only_its_own_transaction(store, seed):
    errors = {"commit": None, "refuse": Refusal, "break a key": sqlite3.IntegrityError}
    fates = Random(seed).choices(list(errors), k=8)
    assert await run_concurrently(store, fates) == [errors[fate] for fate in fates]


async def test_a_lost_shared_commit_fails_every_transaction(store):
    assert await run_concurrently(store, ["commit", "commit", "lose all", "commit"]) == [Unavailable] * 4


async def test_a_disk_that_fills_in_mid_queue(store):
    await store._driver._writer.connection.execute("PRAGMA max_page_count = 250")
    assert (await run_concurrently(store, ["commit", "commit", "fill the disk", "commit"]))[2] is Unavailable


@pytest.mark.parametrize("victim", range(3))
@pytest.mark.parametrize("pauses", range(0, 24, 2))
async def test_a_cancelled_one_is_all_or_nothing_and_the_others_commit(store, victim, pauses):
    tasks = [asyncio.create_task(pay(store, server)) for server in (1, 2, 3)]
    for _ in range(pauses):
        await asyncio.sleep(0.00005)
    tasks.pop(victim).cancel()
    await asyncio.gather(*tasks)
    await pay(store, 4)
    assert await balance(store, victim + 1) in (0, 11)


async def test_closing_waits_for_the_shared_commit(tmp_path):
    store = await Store.open(tmp_path / "bot.db")

    async def wake(server):
        async with store.transaction(server) as tx:
            await tx.run("INSERT INTO wakeups VALUES (?, 0)", server)

    await asyncio.gather(wake(1), wake(2), wake(3), store.close())
    assert len((await contents(tmp_path / "bot.db"))["wakeups"]) == 3


async def test_a_disk_failure_in_a_cancelled_transaction_is_still_an_outage(store):
    errors = await run_concurrently(store, ["commit", "commit", "lose all unheard", "commit", "commit"])
    assert errors == [Unavailable, Unavailable, asyncio.CancelledError, Unavailable, Unavailable]
