"""The computer's decisions, from either engine's evaluation, and the simple engine that is bgsage's fallback."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from bot.games.backgammon.rules.position import (
    BAR,
    CHECKERS,
    HOME,
    OFF,
    ROLLS,
    SIDES,
    Checkers,
    Play,
    Position,
    Roll,
    pips,
    plays,
    rearmost,
)
from bot.games.backgammon.rules.state import Action, ActionType, Engine, Phase, Table

ROLL_OVER_THRESHOLD = 0.25
"""The least swing, in points at a cube of 1, that the one roll-over is spent on."""

DOUBLE_AT, DROP_AT, BEAVER_BELOW = 0.70, 0.78, 0.45
"""The doubler's chance of winning."""

_HALF_A_ROLL = 4
# What holding a point is worth, in pips. Any other point is worth 1.
_POINT_VALUES = {2: 3, 3: 5, 4: 8, 5: 10, 6: 10, 7: 7, 8: 5, 9: 3, 10: 2, 11: 2, 13: 2, 18: 4, 20: 6, 21: 5, 22: 2}
# Of the 36 rolls, those that cover each distance on an open board.
_SHOTS = {1: 11, 2: 12, 3: 14, 4: 15, 5: 15, 6: 17, 7: 6, 8: 6, 9: 5, 10: 3, 11: 2, 12: 3}


class CubeState(NamedTuple):
    """As the side on roll sees it. The fields are named as bgsage's arguments are."""

    cube_value: int
    cube_owner: Literal["centered", "player", "opponent"]
    beaver: bool


class CubeAdvice(NamedTuple):
    double: bool
    take: bool
    beaver: bool


class Evaluator(Protocol):
    engine: Engine

    def best(self, position: Position, roll: Roll, cube_state: CubeState) -> Position:
        """Where the best play leads. Asked only if there is a choice."""

    def cube(self, position: Position, cube_state: CubeState) -> CubeAdvice:
        """For the side that is about to roll, and for the other if it is doubled."""

    def equity(self, position: Position, roll: Roll) -> float:
        """A quick guess at the points that the side on roll wins, on average, if it plays this roll well."""


class IllegalEngineMove(Exception):
    """An engine chose a move that our rules refuse."""


def choose(table: Table, evaluator: Evaluator) -> Action:
    decision = _decision(table, evaluator)
    play = _chosen_play(table, evaluator) if decision == "move" else ()
    return Action(decision, table.seats[table.decider].player, play=play, engine=evaluator.engine)


def _decision(table: Table, evaluator: Evaluator) -> ActionType:
    position, has_roll_over = table.position, table.has_roll_over
    if table.phase is Phase.BEATEN:
        return "roll_over"
    if table.phase is Phase.DOUBLED:
        advice = evaluator.cube(position, _cube_state(table))
        if advice.beaver and table.may_beaver:
            return "beaver"
        return "take" if advice.take else "drop"
    if table.roll:
        if table.may_reroll:
            return "reroll" if _luck(evaluator, position, table.roll) < 0 else "move"
        wants_roll_over = has_roll_over and _luck(evaluator, position, table.roll) < -ROLL_OVER_THRESHOLD
        return "roll_over" if wants_roll_over else "move"
    if has_roll_over and table.last and _luck(evaluator, table.last.position, table.last.roll) > ROLL_OVER_THRESHOLD:
        return "roll_over"
    return "double" if table.may_double and evaluator.cube(position, _cube_state(table)).double else "roll"


def _chosen_play(table: Table, evaluator: Evaluator) -> Play:
    assert table.roll
    legal = plays(table.position, table.roll)
    if len(legal) <= 1:
        return next(iter(legal.values()), ())
    end = evaluator.best(table.position, table.roll, _cube_state(table))
    if end not in legal:
        raise IllegalEngineMove(f"{table.roll} cannot lead from {table.position} to {end}")
    return legal[end]


def _luck(evaluator: Evaluator, position: Position, roll: Roll) -> float:
    """How much better this roll is than a fresh one."""
    mean = sum(evaluator.equity(position, (high, low)) * (1 if high == low else 2) for high, low in ROLLS) / SIDES**2
    return evaluator.equity(position, roll) - mean


def _cube_state(table: Table) -> CubeState:
    if table.cube_owner is None:
        return CubeState(table.cube, "centered", table.may_beaver)
    return CubeState(table.cube, "player" if table.cube_owner == table.turn else "opponent", table.may_beaver)


class SimpleEngine:
    """It scores a position in pips, with no lookahead. Members know it as the stand-in."""

    engine = Engine.SIMPLE

    def best(self, position: Position, roll: Roll, cube_state: CubeState) -> Position:
        return max(plays(position, roll), key=_score)

    def cube(self, position: Position, cube_state: CubeState) -> CubeAdvice:
        chance = 1 - _win_chance(position.flipped())
        return CubeAdvice(double=chance >= DOUBLE_AT, take=chance < DROP_AT, beaver=chance < BEAVER_BELOW)

    def equity(self, position: Position, roll: Roll) -> float:
        return 2 * _win_chance(max(plays(position, roll), key=_score, default=position)) - 1


def best_play(choices: Mapping[Position, Play]) -> Play:
    """By the simple engine."""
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
