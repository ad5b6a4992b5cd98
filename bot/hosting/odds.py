"""Answers questions about odds in worker processes, so that none holds up anyone else.

Each is first tried on a small budget, a member's one after another, so that nobody fills the shared workers.
Only what is too costly for that joins the slow lane, which has a worker of its own and takes one question from a member
at a time.
"""

import asyncio
from collections.abc import Callable
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from bot.dice.counting.budget import FULL, TooCostly
from bot.dice.forecast import Question, Study, study
from bot.dice.limits import TOO_LARGE
from bot.pictures.odds import odds_chart
from bot.refusal import Refusal
from bot.workers import Workers

Result = TypeVar("Result")

QUICK_FUNDS = FULL // 20
BINS = 100
SECONDS = 40
"""Counting stops itself long before. This is for a busy machine, and for its first chart."""
LONGEST_QUEUE = 15


class Answer(NamedTuple):
    study: Study
    chart: bytes


class Odds:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self.slow_lane = Workers(size=1, meek=True)
        self._waiting: set[int] = set()
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def answer(self, member: int, question: Question) -> Answer:
        return await self._ask(member, _answer, question)

    async def figures(self, member: int, question: Question) -> Study:
        """Without the chart, which usually takes longer than the counting."""
        return await self._ask(member, _figures, question)

    async def _ask(self, member: int, job: Callable[[Question, int | None], Result], question: Question) -> Result:
        try:
            async with self._turns.setdefault(member, asyncio.Lock()):
                return await self._workers.run(job, question, QUICK_FUNDS, seconds=SECONDS)
        except TooCostly:
            if member in self._waiting:
                raise Refusal("I am still working out your last large roll. Ask again once it has come.") from None
            if len(self._waiting) == LONGEST_QUEUE:
                raise Refusal("Many large rolls are waiting just now. Try again in a minute.") from None
        self._waiting.add(member)
        try:
            return await self.slow_lane.run(job, question, None, seconds=SECONDS)
        finally:
            self._waiting.remove(member)


def _figures(question: Question, funds: int | None) -> Study:
    return study(question, bins=BINS, funds=funds)


def _answer(question: Question, funds: int | None) -> Answer:
    found, marked = _figures(question, funds), range(0)
    if question.target is not None:
        marked = range(question.target, TOO_LARGE)
    elif len(question.totals) == 1:
        marked = range(question.totals[0], question.totals[0] + 1)
    return Answer(found, odds_chart(found.histogram, marked))
