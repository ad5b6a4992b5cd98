"""Perfect play for two, in any position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import NamedTuple

from bot.games.pig.rules.scoring import roll_odds
from bot.games.pig.rules.state import GOAL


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
