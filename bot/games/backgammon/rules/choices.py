"""The moves that the board's menus offer next. Any play takes at most three picks."""

from typing import NamedTuple

from bot.games.backgammon.rules.notation import checker_routes
from bot.games.backgammon.rules.plays import Play, Roll, after, can_begin, completions, dice_left, next_steps
from bot.games.backgammon.rules.position import Position, Step

MAX_WHOLE_PLAYS = 25


class Choices(NamedTuple):
    """Each choice is the steps that it adds to the draft."""

    parts: list[Play]
    """Moves of one checker, or of two from one point."""
    wholes: list[Play]
    """Ways to play all that is left."""


def next_choices(position: Position, roll: Roll, begun: Play) -> Choices:
    now, ends = after(position, begun), completions(position, roll, begun)
    wholes = [play[len(begun) :] for play in ends.values() if play != begun]
    wholes.sort(key=lambda rest: checker_routes(now, rest), reverse=True)
    # Doubles have four steps, so the third pick takes both of the last two.
    if len(begun) >= 2 or all(len(rest) == 1 for rest in wholes):
        return Choices([], wholes)
    parts: dict[tuple[Position, tuple[int, ...]], Play] = {}
    for step in next_steps(now, dice_left(roll, begun)):
        for part in _runs(step, dice_left(roll, (*begun, step))):
            if can_begin(position, roll, begun + part):
                parts.setdefault((after(now, part), dice_left(roll, begun + part)), part)
    listed = sorted(parts.values(), key=lambda part: (-part[0].source, len(part), -part[-1].target))
    return Choices(listed, wholes if len(wholes) <= MAX_WHOLE_PLAYS else [])


def _runs(step: Step, dice: tuple[int, ...]) -> list[Play]:
    """The step alone, its checker going on with the other dice, and with doubles a second checker beside it."""
    runs: list[Play] = [(step,)]
    for die in dice:
        runs.append((*runs[-1], Step(runs[-1][-1].target, die)))
    return [*runs, (step, step)]
