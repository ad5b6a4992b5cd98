"""Optimal play. A worker solves it when it is first needed, and the answer lasts as long as the process."""

import asyncio

from bot.core.workers.fair_queue import Priority
from bot.core.workers.pool import Workers
from bot.games.pig.rules.solver import solve
from bot.games.pig.rules.strategy import Strategy

SOLVE_SECONDS = 30


class Strategies:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._solving = asyncio.Lock()
        self.solved: dict[int, Strategy] = {}
        """By the number of dice."""

    async def of(self, dice: int) -> Strategy:
        """Raises `JobFailed` if the worker fails. The next call then tries again."""
        async with self._solving:
            if dice not in self.solved:
                self.solved[dice] = await self._workers.run(
                    solve, dice, seconds=SOLVE_SECONDS, priority=Priority.ESSENTIAL
                )
        return self.solved[dice]
