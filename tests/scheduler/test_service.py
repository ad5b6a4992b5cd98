import asyncio

import pytest

from bot.core.errors import Unavailable
from bot.scheduler.service import RETRY_SECONDS, Job, Scheduler


class Work:
    """A job whose keys are server ids, and are due until they have run."""

    def __init__(self, *keys, **options):
        self.pending, self.done, self.broken = list(keys), [], set()
        self.job = Job("Work", self.due, self.run, **{"server_of": lambda key: key, **options})

    async def due(self):
        if "due" in self.broken:
            raise RuntimeError
        return list(self.pending)

    async def run(self, key):
        if key in self.broken:
            raise RuntimeError
        self.pending.remove(key)
        self.done.append(key)


@pytest.fixture
def scheduler(arena):
    return Scheduler(arena.store, lambda: arena.now)


@pytest.fixture
def tick(arena, scheduler):
    async def tick(seconds=0, serves=lambda _: True):
        arena.now += seconds
        await asyncio.gather(*map(scheduler.run, await scheduler.claim_due(serves)))

    return tick


async def test_a_claimed_key_is_not_offered_again_until_it_is_released(scheduler):
    scheduler.add(Work(1, 1).job)
    [task] = await scheduler.claim_due(lambda _: True)
    assert await scheduler.claim_due(lambda _: True) == []
    scheduler.release(task)
    assert await scheduler.claim_due(lambda _: True) == [task]


async def test_a_key_waits_for_its_server_unless_it_has_none(scheduler, tick):
    by_server, anywhere = Work(1, 2, 3, can_run=lambda server: server != 3), Work(1, server_of=lambda _: None)
    scheduler.add(by_server.job)
    scheduler.add(anywhere.job)
    await tick(serves=lambda server: server != 1)
    assert (by_server.done, anywhere.done) == ([2], [1])


async def test_a_failing_key_stops_no_other_and_is_logged_once_and_retried(scheduler, tick, caplog):
    work = Work(1, 2)
    work.broken.add(1)
    scheduler.add(work.job)
    await tick()
    await tick(RETRY_SECONDS)
    work.broken.clear()
    await tick(RETRY_SECONDS - 1)
    assert work.done == [2]
    await tick(1)
    assert work.done == [2, 1]
    assert caplog.messages == ["Work failed for 1, and will be tried again"]
    caplog.clear()


async def test_a_job_that_cannot_say_what_is_due_stops_no_other(scheduler, tick, caplog):
    broken, sound = Work(1), Work(1)
    broken.broken.add("due")
    scheduler.add(broken.job)
    scheduler.add(sound.job)
    await tick()
    await tick(1)
    assert (broken.done, sound.done) == ([], [1])
    assert caplog.messages == ["Work could not find what is due, and will be tried again"]
    caplog.clear()


async def test_a_job_is_polled_at_its_interval_and_when_the_clock_is_put_back(scheduler, tick):
    work = Work(1, poll_seconds=60)
    scheduler.add(work.job)
    await tick()
    work.pending.append(2)
    await tick(59)
    assert work.done == [1]
    await tick(1)
    work.pending.append(3)
    await tick(-3600)
    assert work.done == [1, 2, 3]


async def test_a_job_hears_of_an_outage_before_it_runs_again(arena, scheduler, tick, caplog):
    heard, worked_at = [], arena.now

    async def after_outage(_, since):
        heard.append((since, list(work.done)))

    work = Work(1, after_outage=after_outage)
    scheduler.add(work.job)
    arena.store.outages.record(Unavailable("the disk is full"))
    await tick(100)
    await tick(1)
    assert (heard, work.done) == ([(worked_at, [])], [1])
    caplog.clear()


async def test_every_job_hears_of_a_disconnection_though_one_fails(scheduler, caplog):
    heard = []

    async def fail(*_):
        raise RuntimeError

    async def after_disconnect(serves, away, restarted):
        heard.append((serves(1), serves(2), away, restarted))

    scheduler.add(Work(after_disconnect=fail).job)
    scheduler.add(Work(after_disconnect=after_disconnect).job)
    await scheduler.reconnect(lambda server: server == 1, 40, restarted=False)
    assert heard == [(True, False, 40, False)]
    assert caplog.messages == ["Work could not catch up after a disconnection"]
    caplog.clear()


async def test_a_slow_key_holds_up_no_other(scheduler, tick):
    finish, work = asyncio.Event(), Work()

    async def due():
        return [1]

    scheduler.add(Job("Slow", due, lambda _: finish.wait(), lambda key: key))
    scheduler.add(work.job)
    [slow] = await scheduler.claim_due(lambda _: True)
    running = asyncio.create_task(scheduler.run(slow))
    work.pending.append(1)
    await tick(1)
    assert (work.done, running.done()) == ([1], False)
    finish.set()
    await running
