"""Where the checkers stand, and how one die moves one of them."""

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
