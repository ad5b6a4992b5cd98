"""GNU Backgammon's position IDs.

An ID is 80 bits in base 64. For the side that waits and then the side on roll, each point from 1 to the bar has a 1 for
each checker and then a 0.
"""

import base64
import re

from bot.games.backgammon.rules.position import BAR, CHECKERS, OFF, SIDES, Position, checkers_on, plays

_BYTES = 10


def outcomes(position_id: str, die1: int, die2: int) -> set[str]:
    """The IDs of the positions that a legal play can reach, each with the opponent on roll. Empty if there is none."""
    if not all(isinstance(die, int) and 1 <= die <= SIDES for die in (die1, die2)):
        raise ValueError(f"A die shows a whole number from 1 to {SIDES}, so {die1!r} and {die2!r} are not a roll.")
    return {encode(end.flipped()) for end in plays(decode(position_id), (die1, die2))}


def encode(position: Position) -> str:
    bits = "".join("1" * count + "0" for count in position.theirs[1:] + position.mine[1:])
    return base64.b64encode(int(bits[::-1], 2).to_bytes(_BYTES, "little")).decode().rstrip("=")


def decode(position_id: str) -> Position:
    if not re.fullmatch("[A-Za-z0-9+/]{14}", position_id):
        raise ValueError(f"A position ID is 14 characters of base 64, which {position_id!r} is not.")
    number = int.from_bytes(base64.b64decode(position_id + "=="), "little")
    counts = [len(run) for run in f"{number:0{8 * _BYTES}b}"[::-1].split("0")]
    theirs, mine = (checkers_on(dict(enumerate(counts[first : first + BAR], 1))) for first in (0, BAR))
    if min(mine[OFF], theirs[OFF]) < 0 or any(counts[2 * BAR :]):
        raise ValueError(f"{position_id} gives a side more than {CHECKERS} checkers.")
    position = Position(mine, theirs)
    if any(mine[point] and position.opposing(point) for point in range(1, BAR)):
        raise ValueError(f"{position_id} has both sides on one point.")
    return position
