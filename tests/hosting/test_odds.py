import asyncio
import os

import psutil
import pytest

from bot.dice.forecast import Question
from bot.hosting.odds import Odds
from bot.refusal import Refusal
from bot.workers import Unfinished, Workers

COSTLY = Question("3000d6r1")


@pytest.fixture
async def odds():
    workers = Workers(size=1)
    odds = Odds(workers)
    yield odds
    await asyncio.gather(workers.close(), odds.slow_lane.close())


async def test_a_costly_question_holds_up_no_cheap_one_and_outlives_a_dead_worker(odds):
    slow_worker = psutil.Process(await odds.slow_lane.run(os.getpid, seconds=60))
    slow_worker.suspend()
    costly = asyncio.create_task(odds.answer(1, COSTLY))
    await asyncio.sleep(0)
    for member in (1, 2):
        assert (await odds.answer(member, Question("2d6"))).study.forecasts[0].mean == 7
    with pytest.raises(Refusal, match="your last large roll"):
        await odds.answer(1, COSTLY)
    assert not costly.done()
    slow_worker.kill()
    [outcome] = await asyncio.gather(costly, return_exceptions=True)
    assert isinstance(outcome, Unfinished) or outcome.chart, "it is refused or retried, by whether it had begun"
    [again] = (await odds.answer(1, COSTLY)).study.forecasts
    assert (again.samples, round(again.mean)) == (None, 11750)


async def test_a_burst_from_one_member_does_not_queue_ahead_of_another(odds):
    answered = []

    async def ask(member):
        assert (await odds.figures(member, Question("2d6"))).forecasts[0].mean == 7
        answered.append(member)

    await asyncio.gather(*map(ask, [1] * 6 + [2]))
    assert answered.index(2) == 1
