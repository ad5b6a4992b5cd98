"""Solving Pig for two players.

The unknowns are the chances of winning from the start of a turn, one for each pair of scores. Given a guess at those,
one sweep from the goal downward plays every turn perfectly, and so gives a better guess.

That alone needs over a hundred sweeps, because a bust leads to the same scores with the other player to roll, so the
two chances feed each other. The sweep therefore also finds how often each turn busts, and each such pair is then solved
as two linear equations (a Newton step). About ten sweeps are enough.

Scores never fall, so the high ones settle first, and later sweeps leave them out.
"""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from bot.games.pig.rules.scoring import RollOdds, roll_odds
from bot.games.pig.rules.state import GOAL
from bot.games.pig.rules.strategy import Strategy

# The bot imports this module only to name `solve` as a worker's job, so numpy is loaded when that is called.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    ByScores = NDArray[np.float64]
    """Indexed by the score of the player to roll, and then by the opponent's."""

TOLERANCE = 1e-12


def solve(dice: int = 1) -> Strategy:
    """The optimal strategy for two players, with one die or two. Each call solves the game anew."""
    import numpy as np

    if type(dice) is not int or dice not in (1, 2):
        raise ValueError(f"dice must be 1 or 2, not {dice!r}")
    guess, unsettled = np.full((GOAL, GOAL), 0.5), GOAL
    while unsettled:
        wins, busts = _sweep(roll_odds(dice), guess, unsettled)
        error = wins - guess[:unsettled, :unsettled]
        step = (error - busts * error.T) / (1 - busts * busts.T)
        guess[:unsettled, :unsettled] += step
        unsettled = np.argwhere(abs(step) > TOLERANCE).max(initial=-1) + 1
    return Strategy(dice, array("d", guess.tobytes()))


def _sweep(odds: RollOdds, guess: ByScores, size: int) -> tuple[ByScores, ByScores]:
    """The chances of a win, and of a bust this turn, from the start of each turn with both scores below `size`.

    All those turns are played at once, a plane at a time. A plane holds the positions with the same total, which is the
    score plus the turn's points. A roll leads only to the few planes just above, so only those are kept, in a ring.
    """
    import numpy as np

    gains = dict(odds.gains)
    reach = max(gains)
    by_gain = np.array([gains.get(gain, 0.0) for gain in range(1, reach + 1)])
    weights = [np.roll(by_gain, slot + 1) for slot in range(reach)]
    after_banking = np.ascontiguousarray(1 - guess[:size].T)
    from_a_bust = odds.bust * np.stack([after_banking[:size], np.ones((size, size))])
    starts = np.empty_like(from_a_bust)
    ring = np.zeros((2, reach, size, size))  # By win or bust, slot, score and the opponent's score.
    ring[0] = 1  # The ring starts with the planes at and past the goal.
    for total in reversed(range(GOAL)):
        slot, scores = total % reach, slice(total + 1)
        from_a_gain = weights[slot] @ ring[:, :, scores].reshape(2, reach, -1)
        plane = np.add(from_a_gain.reshape(2, -1, size), from_a_bust[:, scores], out=ring[:, slot, scores])
        if total < size:
            starts[:, total] = plane[:, total]  # Taken before holding is weighed, since a turn begins with a roll.
        wins, busts = plane
        busts[wins < after_banking[total]] = 0
        np.maximum(wins, after_banking[total], out=wins)
    return starts[0], starts[1]
