"""Where the checkers stand, the legal plays of a roll, and GNU Backgammon's position IDs."""

import base64
import re
from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import NamedTuple

OFF, HOME, BAR = 0, 6, 25
CHECKERS = 15
SIDES = 6
_ID_BYTES = 10

Checkers = tuple[int, ...]
"""How many one side has at each place, from `OFF` to `BAR`, by that side's own point numbers."""


class Step(NamedTuple):
    source: int
    die: int

    @property
    def target(self) -> int:
        return max(self.source - self.die, OFF)


class Position(NamedTuple):
    """As the side to move sees it."""

    mine: Checkers
    theirs: Checkers

    def flipped(self) -> "Position":
        return Position(self.theirs, self.mine)

    def opposing(self, point: int) -> int:
        """Their checkers on one of my points."""
        return self.theirs[BAR - point] if point != OFF else 0

    def steps(self, die: int) -> list[Step]:
        """All that this die can do, rearmost checker first."""
        mine, last = self.mine, rearmost(self.mine)
        steps = []
        for source in (BAR,) if last == BAR else range(last, OFF, -1):
            if not mine[source]:
                continue
            lands_on_open_point = source > die and self.opposing(source - die) < 2
            bears_off = source <= die and last <= HOME and source in (die, last)
            if lands_on_open_point or bears_off:
                steps.append(Step(source, die))
        return steps

    def after(self, step: Step) -> "Position":
        mine, target = list(self.mine), step.target
        mine[step.source] -= 1
        mine[target] += 1
        if not self.opposing(target):
            return Position(tuple(mine), self.theirs)
        theirs = list(self.theirs)
        theirs[BAR - target] = 0
        theirs[BAR] += 1
        return Position(tuple(mine), tuple(theirs))

    @property
    def has_contact(self) -> bool:
        return rearmost(self.mine) + rearmost(self.theirs) > BAR


def checkers_on(places: dict[int, int]) -> Checkers:
    """The rest of the fifteen are off."""
    return (CHECKERS - sum(places.values()), *(places.get(place, 0) for place in range(1, BAR + 1)))


def rearmost(checkers: Checkers) -> int:
    return next(place for place in range(BAR, -1, -1) if checkers[place])


def pips(checkers: Checkers) -> int:
    return sum(place * count for place, count in enumerate(checkers))


def loss_factor(loser: Checkers) -> int:
    """1 for a single game, 2 for a gammon and 3 for a backgammon, if the game ended now."""
    if loser[OFF]:
        return 1
    return 3 if rearmost(loser) >= BAR - HOME else 2


_OPENING = checkers_on({6: 5, 8: 3, 13: 5, 24: 2})
START = Position(_OPENING, _OPENING)


Roll = tuple[int, int]
Play = tuple[Step, ...]

ROLLS = [(high, low) for high in range(SIDES, 0, -1) for low in range(high, 0, -1)]


@lru_cache(maxsize=64)  # One click asks several times: to check a move, to fill in its rest, and for the menus.
def plays(position: Position, roll: Roll) -> Mapping[Position, Play]:
    """One play for each position that the roll can reach. Empty if nothing can move."""
    ends = _all_continuations(position, roll, ())
    # As many dice as possible, and of two that cannot both be played, the larger.
    most = max(_dice_used(play) for _, play in ends)
    return {end: play for end, play in reversed(ends) if play and _dice_used(play) == most}


def can_begin(position: Position, roll: Roll, begun: Play) -> bool:
    """Whether some legal play starts with these steps."""
    now = position
    for made, step in enumerate(begun):
        if step.die not in dice_left(roll, begun[:made]) or step not in now.steps(step.die):
            return False
        now = now.after(step)
    # With doubles, the order of steps cannot waste a die. With two different dice it can.
    return roll[0] == roll[1] or any(end in plays(position, roll) for end, _ in _all_continuations(now, roll, begun))


def completions(position: Position, roll: Roll, begun: Play) -> Mapping[Position, Play]:
    """The legal plays that start with these steps."""
    legal = plays(position, roll)
    if not begun:
        return legal
    ends = _all_continuations(after(position, begun), roll, begun) if can_begin(position, roll, begun) else []
    return {end: play for end, play in reversed(ends) if end in legal}


def is_complete(position: Position, roll: Roll, play: Play) -> bool:
    """Whether this is a legal play, to its end. With nothing to move, that is the empty one."""
    return play in completions(position, roll, play).values() if play else not plays(position, roll)


def dice_left(roll: Roll, begun: Play) -> tuple[int, ...]:
    if roll[0] == roll[1]:
        return (roll * 2)[len(begun) :]
    used = [step.die for step in begun]
    return tuple(die for die in sorted(roll, reverse=True) if die not in used)


def next_steps(position: Position, dice: tuple[int, ...]) -> list[Step]:
    return [step for die in dict.fromkeys(dice) for step in position.steps(die)]


def after(position: Position, play: Play) -> Position:
    return reduce(Position.after, play, position)


def _all_continuations(now: Position, roll: Roll, begun: Play) -> list[tuple[Position, Play]]:
    """Every way to go on until no die can be played."""
    ends, frontier = [], [(now, begun)]
    while frontier:
        reached: dict[tuple[Position, int], Play] = {}
        for position, play in frontier:
            steps = next_steps(position, dice_left(roll, play))
            if not steps:
                ends.append((position, play))
            for step in steps:
                reached.setdefault((position.after(step), step.die), (*play, step))
        frontier = [(position, play) for (position, _), play in reached.items()]
    return ends


def _dice_used(play: Play) -> tuple[int, int]:
    return len(play), sum(step.die for step in play)


def outcomes(position_id: str, die1: int, die2: int) -> set[str]:
    """The IDs of the positions that a legal play can reach, each with the opponent on roll. Empty if there is none."""
    if not all(isinstance(die, int) and 1 <= die <= SIDES for die in (die1, die2)):
        raise ValueError(f"A die shows a whole number from 1 to {SIDES}, so {die1!r} and {die2!r} are not a roll.")
    return {encode(end.flipped()) for end in plays(decode(position_id), (die1, die2))}


def encode(position: Position) -> str:
    """80 bits in base 64: for their side and then mine, a 1 for each checker and a 0 after each place."""
    bits = "".join("1" * count + "0" for count in position.theirs[1:] + position.mine[1:])
    return base64.b64encode(int(bits[::-1], 2).to_bytes(_ID_BYTES, "little")).decode().rstrip("=")


def decode(position_id: str) -> Position:
    if not re.fullmatch("[A-Za-z0-9+/]{14}", position_id):
        raise ValueError(f"A position ID is 14 characters of base 64, which {position_id!r} is not.")
    number = int.from_bytes(base64.b64decode(position_id + "=="), "little")
    counts = [len(run) for run in f"{number:0{8 * _ID_BYTES}b}"[::-1].split("0")]
    theirs, mine = (checkers_on(dict(enumerate(counts[first : first + BAR], 1))) for first in (0, BAR))
    if min(mine[OFF], theirs[OFF]) < 0 or any(counts[2 * BAR :]):
        raise ValueError(f"{position_id} gives a side more than {CHECKERS} checkers.")
    position = Position(mine, theirs)
    if any(mine[point] and position.opposing(point) for point in range(1, BAR)):
        raise ValueError(f"{position_id} has both sides on one point.")
    return position
