"""What a member may pick next. Whatever is picked, three picks finish a play."""

from typing import NamedTuple

from bot.games.backgammon.rules.notation import journeys
from bot.games.backgammon.rules.plays import Play, Roll, after, can_begin, dice_left, endings, next_steps
from bot.games.backgammon.rules.position import Position, Step

SHORT_LIST = 25


class Offers(NamedTuple):
    """Each offer is the steps that it adds."""

    parts: list[Play]
    """Moves of one checker, or of two from one point."""
    wholes: list[Play]
    """Ways to play all that is left."""


def offers(position: Position, roll: Roll, begun: Play) -> Offers:
    now, ends = after(position, begun), endings(position, roll, begun)
    wholes = [play[len(begun) :] for play in ends.values() if play != begun]
    wholes.sort(key=lambda rest: journeys(now, rest), reverse=True)
    # Doubles have four steps, so the third pick takes both of the last two.
    if len(begun) >= 2 or all(len(rest) == 1 for rest in wholes):
        return Offers([], wholes)
    parts: dict[tuple[Position, tuple[int, ...]], Play] = {}
    for step in next_steps(now, dice_left(roll, begun)):
        for part in _runs(step, dice_left(roll, (*begun, step))):
            if can_begin(position, roll, begun + part):
                parts.setdefault((after(now, part), dice_left(roll, begun + part)), part)
    listed = sorted(parts.values(), key=lambda part: (-part[0].source, len(part), -part[-1].target))
    return Offers(listed, wholes if len(wholes) <= SHORT_LIST else [])


def _runs(step: Step, dice: tuple[int, ...]) -> list[Play]:
    """The step alone, its checker going on with the other dice, and with doubles a second checker beside it."""
    runs: list[Play] = [(step,)]
    for die in dice:
        runs.append((*runs[-1], Step(runs[-1][-1].target, die)))
    return [*runs, (step, step)]
