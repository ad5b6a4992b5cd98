"""The computer's decisions, from either engine's evaluation."""

from itertools import combinations_with_replacement
from typing import Literal, NamedTuple, Protocol

from bot.games.backgammon.rules.plays import Play, Roll, plays
from bot.games.backgammon.rules.position import SIDES, Position
from bot.games.backgammon.rules.state import Action, ActionType, Engine, Phase, Table

ROLL_OVER_THRESHOLD = 0.25
"""The least swing, in points at a cube of 1, that the one roll-over is spent on."""


class CubeState(NamedTuple):
    """As the side on roll sees it."""

    cube: int
    owner: Literal["centered", "player", "opponent"]
    beavers: bool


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
    play = _best_play(table, evaluator) if decision == "move" else ()
    return Action(decision, table.seats[table.decider].player, play=play, engine=evaluator.engine)


def _decision(table: Table, evaluator: Evaluator) -> ActionType:
    position, has_roll_over = table.position, table.turn in table.roll_overs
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
        return (
            "roll_over" if has_roll_over and _luck(evaluator, position, table.roll) < -ROLL_OVER_THRESHOLD else "move"
        )
    if has_roll_over and table.last and _luck(evaluator, table.last.position, table.last.roll) > ROLL_OVER_THRESHOLD:
        return "roll_over"
    return "double" if table.may_double and evaluator.cube(position, _cube_state(table)).double else "roll"


def _best_play(table: Table, evaluator: Evaluator) -> Play:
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
    rolls = combinations_with_replacement(range(SIDES, 0, -1), 2)
    mean = sum(evaluator.equity(position, (high, low)) * (1 if high == low else 2) for high, low in rolls) / SIDES**2
    return evaluator.equity(position, roll) - mean


def _cube_state(table: Table) -> CubeState:
    if table.cube_owner is None:
        return CubeState(table.cube, "centered", table.may_beaver)
    return CubeState(table.cube, "player" if table.cube_owner == table.turn else "opponent", table.may_beaver)
