"""The computer's decisions, from the advice of either engine."""

from itertools import combinations_with_replacement
from typing import Literal, NamedTuple, Protocol

from bot.games.backgammon.rules.plays import Play, Roll, plays
from bot.games.backgammon.rules.position import SIDES, Position
from bot.games.backgammon.rules.state import Action, ActionType, Engine, Phase, Table

ROLL_OVER_WORTH = 0.25
"""The least swing, in points at a cube of 1, that the one roll-over is spent on."""


class Stakes(NamedTuple):
    """As the side on roll sees them."""

    cube: int
    owner: Literal["centered", "player", "opponent"]
    beavers: bool


class CubeAdvice(NamedTuple):
    double: bool
    take: bool
    beaver: bool


class Adviser(Protocol):
    engine: Engine

    def best(self, position: Position, roll: Roll, stakes: Stakes) -> Position:
        """Where the best play leads. Asked only if there is a choice."""

    def cube(self, position: Position, stakes: Stakes) -> CubeAdvice:
        """For the side that is about to roll, and for the other if it is doubled."""

    def worth(self, position: Position, roll: Roll) -> float:
        """A quick guess at the points that the side on roll wins, on average, if it plays this roll well."""


class IllegalAdvice(Exception):
    """An engine chose a move that our rules refuse."""


def choose(table: Table, adviser: Adviser) -> Action:
    call = _call(table, adviser)
    play = _best_play(table, adviser) if call == "move" else ()
    return Action(call, table.seats[table.decider].player, play=play, engine=adviser.engine)


def _call(table: Table, adviser: Adviser) -> ActionType:
    position, has_roll_over = table.position, table.turn in table.roll_overs
    if table.phase is Phase.BEATEN:
        return "roll_over"
    if table.phase is Phase.DOUBLED:
        advice = adviser.cube(position, _stakes(table))
        return "beaver" if advice.beaver and table.may_beaver else "take" if advice.take else "drop"
    if table.roll:
        if table.may_reroll:
            return "reroll" if _luck(adviser, position, table.roll) < 0 else "move"
        return "roll_over" if has_roll_over and _luck(adviser, position, table.roll) < -ROLL_OVER_WORTH else "move"
    if has_roll_over and table.last and _luck(adviser, table.last.position, table.last.roll) > ROLL_OVER_WORTH:
        return "roll_over"
    return "double" if table.may_double and adviser.cube(position, _stakes(table)).double else "roll"


def _best_play(table: Table, adviser: Adviser) -> Play:
    assert table.roll
    legal = plays(table.position, table.roll)
    if len(legal) <= 1:
        return next(iter(legal.values()), ())
    end = adviser.best(table.position, table.roll, _stakes(table))
    if end not in legal:
        raise IllegalAdvice(f"{table.roll} cannot lead from {table.position} to {end}")
    return legal[end]


def _luck(adviser: Adviser, position: Position, roll: Roll) -> float:
    """How much better this roll is than a fresh one."""
    rolls = combinations_with_replacement(range(SIDES, 0, -1), 2)
    mean = sum(adviser.worth(position, (high, low)) * (1 if high == low else 2) for high, low in rolls) / SIDES**2
    return adviser.worth(position, roll) - mean


def _stakes(table: Table) -> Stakes:
    if table.cube_owner is None:
        return Stakes(table.cube, "centered", table.may_beaver)
    return Stakes(table.cube, "player" if table.cube_owner == table.turn else "opponent", table.may_beaver)
