"""The fallback for bgsage, which members know as the stand-in. It scores a position in pips, with no lookahead."""

import math
from collections.abc import Mapping

from bot.games.backgammon.rules.computer import CubeAdvice, CubeState
from bot.games.backgammon.rules.plays import Play, Roll, plays
from bot.games.backgammon.rules.position import BAR, CHECKERS, HOME, OFF, Checkers, Position, pips, rearmost
from bot.games.backgammon.rules.state import Engine

DOUBLE_AT, DROP_AT, BEAVER_BELOW = 0.70, 0.78, 0.45
"""The doubler's chance of winning."""

_HALF_A_ROLL = 4
_POINT_VALUES = {
    1: 1,
    2: 3,
    3: 5,
    4: 8,
    5: 10,
    6: 10,
    7: 7,
    8: 5,
    9: 3,
    10: 2,
    11: 2,
    13: 2,
    18: 4,
    20: 6,
    21: 5,
    22: 2,
}
# Of the 36 rolls, those that cover each distance on an open board.
_SHOTS = {1: 11, 2: 12, 3: 14, 4: 15, 5: 15, 6: 17, 7: 6, 8: 6, 9: 5, 10: 3, 11: 2, 12: 3}


class SimpleEngine:
    engine = Engine.SIMPLE

    def best(self, position: Position, roll: Roll, cube_state: CubeState) -> Position:
        return max(plays(position, roll), key=_score)

    def cube(self, position: Position, cube_state: CubeState) -> CubeAdvice:
        chance = 1 - _win_chance(position.flipped())
        return CubeAdvice(double=chance >= DOUBLE_AT, take=chance < DROP_AT, beaver=chance < BEAVER_BELOW)

    def equity(self, position: Position, roll: Roll) -> float:
        return 2 * _win_chance(max(plays(position, roll), key=_score, default=position)) - 1


def best_play(choices: Mapping[Position, Play]) -> Play:
    return choices[max(choices, key=_score)] if choices else ()


def _win_chance(position: Position) -> float:
    """For the side that has just moved. In a race, this is Kleinman's formula."""
    if position.mine[OFF] == CHECKERS:
        return 1
    race, structure, risk = _features(position)
    lead = race - _HALF_A_ROLL
    if position.has_contact:  # Fitted to bgsage's equities: while hits can come, points count for more than pips.
        lead = 0.1 * lead + 0.23 * structure - 0.07 * risk
    return (1 + math.erf(lead / math.sqrt(pips(position.mine) + pips(position.theirs)))) / 2


def _score(position: Position) -> float:
    race, structure, risk = _features(position)
    return race + structure - risk


def _features(position: Position) -> tuple[float, float, float]:
    """For the side that has just moved: its lead in the race and in points made, and its risk."""
    race = _effective_pips(position.theirs) - _effective_pips(position.mine)
    if not position.has_contact:
        return race, 0, 0
    return race, _structure(position) - _structure(position.flipped()), _risk(position)


def _effective_pips(checkers: Checkers) -> float:
    """Pips, and what goes to waste: each checker takes a die of its own, and must first come home."""
    quarters_to_cross = sum(count * ((place - 1) // HOME) for place, count in enumerate(checkers) if place > HOME)
    return pips(checkers) + 2 * (CHECKERS - checkers[OFF]) + quarters_to_cross / 2


def _structure(position: Position) -> float:
    mine, worth, run = position.mine, 0.0, 0
    for point in range(BAR - rearmost(position.theirs) + 1, BAR):
        run = run + 1 if mine[point] > 1 else 0
        if run:
            worth += _POINT_VALUES.get(point, 1) + run - 1
    buried = mine[1] + mine[2] / 2
    return worth - 2 * buried + position.theirs[BAR] * (2 + _home_points(mine) ** 2 / 2)


def _risk(position: Position) -> float:
    """The pips that my blots stand to lose."""
    shooters = [BAR - place for place in range(1, BAR + 1) if position.theirs[place]]
    delay = 4 + _home_points(position.theirs) ** 2
    return sum(
        min(sum(_SHOTS.get(point - shooter, 0) for shooter in shooters), 28) / 36 * (BAR - point + delay)
        for point in range(1, BAR)
        if position.mine[point] == 1
    )


def _home_points(checkers: Checkers) -> int:
    return sum(count > 1 for count in checkers[1 : HOME + 1])
