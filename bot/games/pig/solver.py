"""Solving Pig for two players.

The unknowns are the chances of winning from the start of a turn, one for each pair of scores. Given a guess at those,
one sweep from the goal downward plays every turn perfectly, and so gives a better guess.

That alone needs over a hundred sweeps, because a bust leads to the same scores with the other player to roll, so the
two chances feed each other. The sweep therefore also finds how often each turn busts, and each such pair is then solved
as two linear equations (a Newton step). About ten sweeps are enough.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from bot.games.pig.scoring import RollOdds, roll_odds
from bot.games.pig.state import GOAL
from bot.games.pig.strategy import Strategy

# The bot imports this module only to name `solve` as a worker's job, so numpy is loaded when that is called.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    ByScores = NDArray[np.float64]
    """Indexed by the score of the player to roll, and then by the opponent's."""

TOLERANCE = 1e-10


def solve(dice: int = 1) -> Strategy:
    """The optimal strategy for two players, with one die or two. Each call solves the game anew."""
    import numpy as np

    if type(dice) is not int or dice not in (1, 2):
        raise ValueError(f"dice must be 1 or 2, not {dice!r}")
    sweep = _Sweep(roll_odds(dice))
    guess = np.full((GOAL, GOAL), 0.5)
    while True:
        wins, busts = sweep.run(guess)
        error = wins - guess
        step = (error - busts * error.T) / (1 - busts * busts.T)
        guess += step
        if abs(step).max() < TOLERANCE:
            return Strategy(dice, array("d", guess.tobytes()))


class _Sweep:
    """Plays all turns at once, a plane at a time.

    A plane holds the positions with the same total, which is the score plus the turn's points. A roll leads only to
    higher planes, so each plane is a weighted sum of those just above it.
    """

    def __init__(self, odds: RollOdds) -> None:
        import numpy as np

        gains = dict(odds.gains)
        self._bust, self._least, self._most = odds.bust, min(gains), max(gains)
        self._weights = np.array([gains.get(gain, 0.0) for gain in range(self._least, self._most + 1)])
        # By quantity (the chance of a win, and of a bust this turn), total, score and the opponent's score.
        self._planes = np.zeros((2, GOAL + self._most, GOAL, GOAL))
        self._planes[0, GOAL:] = 1

    def run(self, guess: ByScores) -> tuple[ByScores, ByScores]:
        """The chances of a win and of a bust from the start of each turn, if later turns are worth `guess`."""
        import numpy as np

        after_banking = np.ascontiguousarray(1 - guess.T)
        from_a_bust = self._bust * np.stack([after_banking, np.ones_like(guess)])
        starts = np.empty_like(from_a_bust)
        for total in reversed(range(GOAL)):
            scores = slice(total + 1)
            plane = self._planes[:, total, scores]
            above = self._planes[:, total + self._least : total + self._most + 1, scores]
            np.matmul(self._weights, above.reshape(2, len(self._weights), -1), out=plane.reshape(2, -1))
            plane += from_a_bust[:, scores]
            starts[:, total] = plane[:, total]  # Taken before holding is weighed, since a turn begins with a roll.
            wins, busts = plane
            busts[wins < after_banking[total]] = 0
            np.maximum(wins, after_banking[total], out=wins)
        return starts[0], starts[1]
