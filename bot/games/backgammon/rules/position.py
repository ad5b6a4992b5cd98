"""Where the checkers stand, and the legal plays of a roll."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import NamedTuple

OFF, HOME, BAR = 0, 6, 25
CHECKERS = 15
SIDES = 6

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
    # No step of a double costs another, so only two different dice can be wasted.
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
