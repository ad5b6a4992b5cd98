"""The queue and its limits, with workers that finish a job when the test says so."""

import asyncio
from contextlib import ExitStack

import pytest

from bot.core.workers.fair_queue import Priority, Requester, on_behalf_of
from bot.core.workers.pool import MAX_PER_MEMBER, MAX_PER_SERVER, MAX_TOTAL, MB, Workers, WorkersBusy


class FakeWorkers:
    def __init__(self, size):
        self.workers = Workers(size, new_worker=lambda: self)
        self.running = {}
        self.started = []
        self.callers = []

    async def run(self, _job, arguments, _seconds, *, at_idle_priority):
        """This object plays the part of every worker."""
        [name] = arguments
        self.started.append(name)
        self.running[name] = asyncio.Event()
        await self.running[name].wait()
        return name

    async def send(self, name, server, member, priority=Priority.NORMAL):
        with on_behalf_of(Requester(server, member)):
            self.callers.append(asyncio.create_task(self.workers.run(str, name, seconds=1, priority=priority)))
        await settle()
        return self.callers[-1]

    async def finish(self, name):
        self.running.pop(name).set()
        await settle()

    async def drain(self):
        while self.running:
            await self.finish(next(iter(self.running)))


async def settle():
    for _ in range(8):
        await asyncio.sleep(0)


@pytest.fixture
async def pool(request):
    pool = FakeWorkers(getattr(request, "param", 3))
    yield pool
    await pool.drain()
    await asyncio.gather(*pool.callers, return_exceptions=True)
    assert (pool.workers._queue._waiting, pool.workers._limits._held, pool.workers._reserved) == ({}, [], set())


one_worker = pytest.mark.parametrize("pool", [1], indirect=True)


@one_worker
async def test_servers_take_turns_and_so_do_the_members_of_each(pool):
    for name in ["a1", "a2", "a3", "b1", "b2"]:
        await pool.send(name, 1, ord(name[0]))
    for name in ["x1", "x2", "x3"]:
        await pool.send(name, 2, ord("x"))
    await pool.drain()
    assert pool.started == ["a1", "x1", "b1", "x2", "a2", "x3", "b2", "a3"]


async def test_one_member_never_has_every_worker_even_from_many_servers(pool):
    for server, priority in enumerate([*Priority, *Priority, *Priority]):
        await pool.send(f"noise {server}", server or None, 7, priority)
    assert len(pool.running) == 2
    await pool.send("other", 99, 8)
    assert "other" in pool.running


async def test_one_server_never_has_every_worker(pool):
    for member in range(5):
        await pool.send(member, 1, member)
    await pool.send("other", 2, 9)
    assert list(pool.running) == [0, 1, "other"]


async def test_slow_jobs_share_one_worker(pool):
    for member in range(3):
        await pool.send(member, member, member, Priority.SLOW)
    await pool.send("quick", 0, 0)
    assert list(pool.running) == [0, "quick"]


async def test_a_member_past_the_limit_is_refused_at_once_and_alone_until_there_is_room(pool):
    for number in range(MAX_PER_MEMBER.jobs):
        await pool.send(number, 1, 1)
    assert "what you sent before" in str((await pool.send("too many", 2, 1)).exception())
    await pool.send("neighbour", 1, 2)
    assert "neighbour" in pool.running
    await pool.finish(0)
    assert not (await pool.send("room again", 1, 1)).done()


async def test_a_full_server_or_bot_refuses_all_but_a_games_own_jobs(pool):
    for number in range(MAX_PER_SERVER.jobs):
        await pool.send(number, 0, number)
    assert "for this server" in str((await pool.send("late", 0, -1)).exception())
    for number in range(MAX_PER_SERVER.jobs, MAX_TOTAL.jobs):
        assert not (await pool.send(number, number, number)).done()
    assert isinstance((await pool.send("late", -1, -1)).exception(), WorkersBusy)
    move = await pool.send("move", 0, 5, Priority.ESSENTIAL)
    await pool.drain()
    assert move.result() == "move"
    assert pool.started.index("move") < pool.started.index(5)


async def test_bytes_are_bounded_for_a_member_a_server_and_all(pool):
    def admitted(requesters):
        count = 0
        with ExitStack() as places:
            for requester in requesters:
                with on_behalf_of(requester):
                    try:
                        places.enter_context(pool.workers.reserve(10 * MB))
                    except WorkersBusy:
                        break
                count += 1
        return count

    assert admitted(Requester(number, 1) for number in range(30)) == 1
    assert admitted(Requester(1, number) for number in range(30)) == 3
    assert admitted(Requester(number, number) for number in range(30)) == 6


async def test_a_reserved_place_serves_its_job_although_the_rest_have_filled_since(pool):
    with on_behalf_of(Requester(1, 1)), pool.workers.reserve(MAX_PER_MEMBER.size + 1):
        sent = [await pool.send(number, 1, 1) for number in range(MAX_PER_MEMBER.jobs)]
        assert [caller.done() for caller in sent] == [False] * (MAX_PER_MEMBER.jobs - 1) + [True]
        draining = asyncio.create_task(pool.drain())
        assert await pool.workers.run(str, "upload", seconds=1) == "upload"
        await draining


@one_worker
async def test_a_cancelled_job_leaves_the_queue_but_keeps_a_worker_that_it_has(pool):
    running, waiting, _ = [await pool.send(name, 1, 1) for name in ("running", "waiting", "last")]
    running.cancel()
    waiting.cancel()
    await settle()
    assert list(pool.running) == ["running"]
    await pool.drain()
    assert pool.started == ["running", "last"]
