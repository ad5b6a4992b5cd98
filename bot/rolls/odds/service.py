"""Answers questions about odds in worker processes, so that none holds up anyone else.

Each is first tried on a small budget. Only what is too costly for that is asked again, as a slow job.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from bot.core.workers.fair_queue import Priority
from bot.core.workers.pool import Workers
from bot.dice.counting.budget import FULL_BUDGET, TooCostly
from bot.dice.limits import TOO_LARGE
from bot.dice.odds_report import OddsQuery, OddsReport, build_report
from bot.rolls.odds.picture import odds_chart

Result = TypeVar("Result")

QUICK_FUNDS = FULL_BUDGET // 20
BINS = 100
SECONDS = 40
"""Counting stops itself long before. This is for a busy machine, and for its first chart."""


class Answer(NamedTuple):
    study: OddsReport
    chart: bytes


class Odds:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    async def answer(self, question: OddsQuery) -> Answer:
        return await self._ask(_answer, question)

    async def figures(self, question: OddsQuery) -> OddsReport:
        """Without the chart, which usually takes longer than the counting."""
        return await self._ask(_figures, question)

    async def _ask(self, job: Callable[[OddsQuery, int | None], Result], question: OddsQuery) -> Result:
        try:
            return await self._workers.run(job, question, QUICK_FUNDS, seconds=SECONDS)
        except TooCostly:
            return await self._workers.run(job, question, None, seconds=SECONDS, priority=Priority.SLOW)


def _figures(question: OddsQuery, funds: int | None) -> OddsReport:
    return build_report(question, bins=BINS, exact_budget=funds)


def _answer(question: OddsQuery, funds: int | None) -> Answer:
    found, marked = _figures(question, funds), range(0)
    if question.target is not None:
        marked = range(question.target, TOO_LARGE)
    elif len(question.totals) == 1:
        marked = range(question.totals[0], question.totals[0] + 1)
    return Answer(found, odds_chart(found.histogram, marked))
