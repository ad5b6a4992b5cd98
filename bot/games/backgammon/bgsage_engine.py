"""The bgsage library as the computer's engine. Only workers import the library."""

from functools import cache
from importlib.util import find_spec
from typing import Any

from bot.games.backgammon.rules.computer import CubeAdvice, CubeState
from bot.games.backgammon.rules.position import BAR, Position, Roll, checkers_on
from bot.games.backgammon.rules.state import Engine


def is_installed() -> bool:
    return find_spec("bgsage") is not None


class BgsageEngine:
    engine = Engine.BGSAGE

    def best(self, position: Position, roll: Roll, cube_state: CubeState) -> Position:
        moves = _analyzer("2ply").checker_play(_board(position), *roll, jacoby=False, **cube_state._asdict()).moves
        return _position(moves[0].board)

    def cube(self, position: Position, cube_state: CubeState) -> CubeAdvice:
        advice = _analyzer("2ply").cube_action(_board(position), jacoby=False, **cube_state._asdict())
        return CubeAdvice(advice.should_double, advice.should_take, advice.is_beaver)

    def equity(self, position: Position, roll: Roll) -> float:
        """At 1-ply, since a roll-over asks this of all 21 rolls."""
        moves = _analyzer("1ply").checker_play(_board(position), *roll, jacoby=False).moves
        return float(moves[0].cubeless_equity)


@cache
def _analyzer(depth: str) -> Any:
    from bgsage import BgBotAnalyzer

    return BgBotAnalyzer(eval_level=depth, parallel_threads=1)


def _board(position: Position) -> list[int]:
    """Their bar, my 24 points with their checkers negative, and my bar."""
    points = (position.mine[point] - position.opposing(point) for point in range(1, BAR))
    return [position.theirs[BAR], *points, position.mine[BAR]]


def _position(board: list[int]) -> Position:
    mine = {place: board[place] for place in range(1, BAR + 1) if board[place] > 0}
    theirs = {BAR - point: -board[point] for point in range(1, BAR) if board[point] < 0}
    return Position(checkers_on(mine), checkers_on(theirs | {BAR: board[0]}))
