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
from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import TYPE_CHECKING, NamedTuple

from bot.games.pig.rules.state import GOAL, RollOdds, roll_odds

# The bot imports this module only to name `solve` as a worker's job, so numpy is loaded when that is called.
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    ByScores = NDArray[np.float64]
    """Indexed by the score of the player to roll, and then by the opponent's."""

TOLERANCE = 1e-12


class Prospects(NamedTuple):
    """The chance of winning after either choice, if both players are perfect from then on."""

    roll: float
    hold: float


@dataclass(frozen=True)
class Strategy:
    """Keeps only the chances at the start of a turn, so it is small enough to hand from one process to another.

    `score` and `opponent` are banked points, and `turn_total` is what the player with the dice has yet to bank.
    """

    dice: int
    _at_start: Sequence[float] = field(repr=False)
    """At `score * GOAL + opponent`."""

    def win_chance(self, score: int, opponent: int, turn_total: int = 0) -> float:
        """For the player with the dice, if both players are perfect."""
        roll, hold = self.prospects(score, opponent, turn_total)
        return max(roll, hold) if turn_total else roll

    def should_hold(self, score: int, opponent: int, turn_total: int = 0) -> bool:
        """Never before the first roll, and always once the goal is reached."""
        roll, hold = self.prospects(score, opponent, turn_total)
        return bool(turn_total and hold >= roll)

    def prospects(self, score: int, opponent: int, turn_total: int = 0) -> Prospects:
        _require_position(score, opponent, turn_total)
        total = int(score) + int(turn_total)
        if total >= GOAL:
            return Prospects(1.0, 1.0)
        bust, gains = roll_odds(self.dice)
        first = int(opponent) * GOAL
        after_banking = [1 - chance for chance in self._at_start[first : first + GOAL]]
        from_a_bust = bust * after_banking[score]
        best = [1.0] * (GOAL + gains[-1][0])
        for reached in reversed(range(total, GOAL)):
            roll = from_a_bust + sum(chance * best[reached + gain] for gain, chance in gains)
            best[reached] = max(roll, after_banking[reached])
        return Prospects(roll, after_banking[total])


def _require_position(score: int, opponent: int, turn_total: int) -> None:
    for name, value in {"score": score, "opponent": opponent, "turn_total": turn_total}.items():
        if isinstance(value, bool) or not isinstance(value, Integral):
            raise TypeError(f"{name} must be a whole number, not {value!r}")
    for name, value in {"score": score, "opponent": opponent}.items():
        if not 0 <= value < GOAL:
            raise ValueError(f"{name} must be from 0 to {GOAL - 1}, not {value}")
    if turn_total < 0:
        raise ValueError(f"turn_total must be 0 or more, not {turn_total}")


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
