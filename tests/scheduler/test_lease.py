"""Who may serve a shard. Each lease stands for a process, and they share a clock that only waiting moves."""

import asyncio
from functools import partial

import pytest

from bot.core.clock import Timer
from bot.core.errors import Fatal, Unavailable
from bot.db import schema
from bot.db.shard_leases import Shard
from bot.db.store import Store
from bot.scheduler.lease import EXPIRY_SECONDS, HANDOVER_SECONDS, VALID_SECONDS, ShardLease, end_all_leases
from tests.databases import open_unsynced


class Processes:
    def __init__(self, store):
        self.store, self.now, self.running, self.at = store, 0, [], {}
        self.timer = Timer(lambda: self.now, self.sleep)

    async def start(self, ids=None, count=None, *, shared=True):
        lease = ShardLease(self.store, lambda: int(self.now), self.timer)
        await lease.acquire(ids, count, shared=shared)
        self.running.append(lease)
        return lease

    async def stop(self, lease):
        self.running.remove(lease)
        await lease.release()

    async def sleep(self, seconds):
        self.now += seconds
        for lease in self.running:
            await lease.renew_if_due()
        if event := self.at.pop(self.now, None):
            await event()
        await asyncio.sleep(0)


@pytest.fixture
async def processes(database):
    processes = Processes(await open_unsynced(database))
    yield processes
    await processes.store.close()


def test_shards_overlap_when_some_server_is_in_both():
    shards = [Shard(id_, total) for total in range(1, 7) for id_ in range(total)]
    for one in shards:
        for other in shards:
            shared = any(n % one.total == one.id and n % other.total == other.id for n in range(30))
            assert one.overlaps(other) == shared


@pytest.mark.parametrize(("ids", "count"), [([1], 4), ([2, 0], 4), (None, None), (None, 4), ([2], 3)])
async def test_a_second_process_is_refused_and_the_first_goes_on(processes, ids, count):
    first = await processes.start([0, 1], 4)
    with pytest.raises(Fatal, match=r"Another Critfizzle is running shard [01] of 4"):
        await processes.start(ids, count)
    assert HANDOVER_SECONDS <= processes.now < HANDOVER_SECONDS + 5
    assert (first.is_valid, first.is_lost) == (True, False)


async def test_processes_with_shards_of_their_own_start_at_once(processes):
    for ids, count in (([0], 2), ([1], 4), ([3], 4)):
        await processes.start(ids, count)
    assert processes.now == 0


async def test_in_a_rolling_restart_the_new_process_takes_over_as_the_old_one_stops(processes):
    old = await processes.start()
    old.connected_at = 1234
    processes.at[20] = lambda: processes.stop(old)
    new = await processes.start()
    assert (processes.now, new.is_valid, new.connected_at) == (20, True, 1234)


async def test_a_process_that_lost_its_connection_stops_serving_before_another_takes_over(processes):
    processes.running.remove(old := await processes.start())
    was_valid = []

    async def look():
        was_valid.append(old.is_valid)

    processes.at[VALID_SECONDS] = look
    new = await processes.start()
    assert (was_valid, processes.now) == ([False], EXPIRY_SECONDS)
    with pytest.raises(Unavailable):
        await old.require_valid()
    await old.renew_if_due()
    await old.release()
    await processes.sleep(5)
    assert (old.is_lost, old.is_valid, new.is_lost, new.is_valid) == (True, False, False, True)


async def test_a_long_outage_costs_no_lease_that_nobody_else_took(processes):
    lease = await processes.start()
    processes.now += 3600
    await lease.require_valid()
    assert not lease.is_lost


async def test_after_a_crash_on_sqlite_there_is_no_wait(processes):
    old = await processes.start(shared=False)
    old.connected_at = 1234
    await processes.sleep(30)
    new = await processes.start(shared=False)
    assert (processes.now, new.connected_at) == (30, 1234)


@pytest.fixture
async def upgrade(cluster, processes, database, tmp_path, monkeypatch):
    """Starts a release that has one more migration."""
    migrations = schema.migrations() | {schema.latest() + 1: "CREATE TABLE added (id BIGINT);"}
    monkeypatch.setattr(schema, "migrations", lambda: migrations)

    async def open_and_close():
        await (await Store.open(database, tmp_path, partial(end_all_leases, timer=processes.timer))).close()

    return open_and_close


async def test_no_database_is_upgraded_under_a_running_process_of_any_shard(processes, upgrade):
    old = await processes.start([1], 2)
    with pytest.raises(Fatal, match=r"shard 1 of 2 .* stop every process first"):
        await upgrade()
    assert "added" not in await processes.store.reader.tables()
    processes.at[processes.now + 20] = lambda: processes.stop(old)
    await upgrade()
    assert "added" in await processes.store.reader.tables()


async def test_a_process_that_was_cut_off_during_an_upgrade_does_not_go_on(processes, upgrade):
    processes.running.remove(old := await processes.start([1], 2))
    await upgrade()
    await old.renew_if_due()
    assert old.is_lost
