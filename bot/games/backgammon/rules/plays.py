"""The legal plays of a roll."""

from collections.abc import Mapping
from functools import lru_cache, reduce

from bot.games.backgammon.rules.position import Position, Step

Roll = tuple[int, int]
Play = tuple[Step, ...]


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
