"""The queue and its limits, with workers that finish a job when the test says so."""

import asyncio
from contextlib import ExitStack

import pytest

from bot.core.workers.fair_queue import Priority, Requester, on_behalf_of
from bot.core.workers.pool import MAX_PER_MEMBER, MAX_PER_SERVER, MAX_TOTAL, MB, Workers, WorkersBusy


class Rig:
    def __init__(self, size):
        self.workers = Workers(size, new_worker=lambda: self)
        self.running = {}
        self.started = []
        self.callers = []

    async def run(self, _job, arguments, _seconds, *, at_idle_priority):
        """The rig stands in for each worker."""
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
async def rig(request):
    rig = Rig(getattr(request, "param", 3))
    yield rig
    await rig.drain()
    await asyncio.gather(*rig.callers, return_exceptions=True)
    assert (rig.workers._queue._waiting, rig.workers._limits._held, rig.workers._reserved) == ({}, [], set())


one_worker = pytest.mark.parametrize("rig", [1], indirect=True)


@one_worker
async def test_servers_take_turns_and_so_do_the_members_of_each(rig):
    for name in ["a1", "a2", "a3", "b1", "b2"]:
        await rig.send(name, 1, ord(name[0]))
    for name in ["x1", "x2", "x3"]:
        await rig.send(name, 2, ord("x"))
    await rig.drain()
    assert rig.started == ["a1", "x1", "b1", "x2", "a2", "x3", "b2", "a3"]


async def test_one_member_never_has_every_worker_even_from_many_servers(rig):
    for server, priority in enumerate([*Priority, *Priority, *Priority]):
        await rig.send(f"noise {server}", server or None, 7, priority)
    assert len(rig.running) == 2
    await rig.send("other", 99, 8)
    assert "other" in rig.running


async def test_one_server_never_has_every_worker(rig):
    for member in range(5):
        await rig.send(member, 1, member)
    await rig.send("other", 2, 9)
    assert list(rig.running) == [0, 1, "other"]


async def test_slow_jobs_share_one_worker(rig):
    for member in range(3):
        await rig.send(member, member, member, Priority.SLOW)
    await rig.send("quick", 0, 0)
    assert list(rig.running) == [0, "quick"]


async def test_a_member_past_the_limit_is_refused_at_once_and_alone_until_there_is_room(rig):
    for number in range(MAX_PER_MEMBER.jobs):
        await rig.send(number, 1, 1)
    assert "what you sent before" in str((await rig.send("too many", 2, 1)).exception())
    await rig.send("neighbour", 1, 2)
    assert "neighbour" in rig.running
    await rig.finish(0)
    assert not (await rig.send("room again", 1, 1)).done()


async def test_a_full_server_or_bot_refuses_all_but_a_games_own_jobs(rig):
    for number in range(MAX_PER_SERVER.jobs):
        await rig.send(number, 0, number)
    assert "for this server" in str((await rig.send("late", 0, -1)).exception())
    for number in range(MAX_PER_SERVER.jobs, MAX_TOTAL.jobs):
        assert not (await rig.send(number, number, number)).done()
    assert isinstance((await rig.send("late", -1, -1)).exception(), WorkersBusy)
    move = await rig.send("move", 0, 5, Priority.ESSENTIAL)
    await rig.drain()
    assert move.result() == "move"
    assert rig.started.index("move") < rig.started.index(5)


async def test_bytes_are_bounded_for_a_member_a_server_and_all(rig):
    def admitted(requesters):
        count = 0
        with ExitStack() as places:
            for requester in requesters:
                with on_behalf_of(requester):
                    try:
                        places.enter_context(rig.workers.reserve(10 * MB))
                    except WorkersBusy:
                        break
                count += 1
        return count

    assert admitted(Requester(number, 1) for number in range(30)) == 1
    assert admitted(Requester(1, number) for number in range(30)) == 3
    assert admitted(Requester(number, number) for number in range(30)) == 6


async def test_a_reserved_place_serves_its_job_although_the_rest_have_filled_since(rig):
    with on_behalf_of(Requester(1, 1)), rig.workers.reserve(MAX_PER_MEMBER.size + 1):
        sent = [await rig.send(number, 1, 1) for number in range(MAX_PER_MEMBER.jobs)]
        assert [caller.done() for caller in sent] == [False] * (MAX_PER_MEMBER.jobs - 1) + [True]
        draining = asyncio.create_task(rig.drain())
        assert await rig.workers.run(str, "upload", seconds=1) == "upload"
        await draining


@one_worker
async def test_a_cancelled_job_leaves_the_queue_but_keeps_a_worker_that_it_has(rig):
    running, waiting, _ = [await rig.send(name, 1, 1) for name in ("running", "waiting", "last")]
    running.cancel()
    waiting.cancel()
    await settle()
    assert list(rig.running) == ["running"]
    await rig.drain()
    assert rig.started == ["running", "last"]
