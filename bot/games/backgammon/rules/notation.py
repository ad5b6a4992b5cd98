"""Plays as members see them: written as `24/18* 13/11(2)`, typed, or picked from menus."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.games.backgammon.rules.position import (
    BAR,
    HOME,
    OFF,
    Play,
    Position,
    Roll,
    Step,
    after,
    can_begin,
    completions,
    dice_left,
    next_steps,
    plays,
    rearmost,
)

MAX_WHOLE_PLAYS = 25
MAX_LENGTH = 60
_MAX_STEPS = 4
_PLACE = r"(?:bar|off|b|o|[0-9]{1,2})"
_MOVE = re.compile(rf"({_PLACE}(?:/{_PLACE})+)(?:\(([1-4])\)|x([1-4]))?")
_NAMED = {"bar": BAR, "b": BAR, "off": OFF, "o": OFF}
_SYNTAX_HELP = "Write moves like 24/18 13/11, bar/22, 6/off or 8/5(2)."


def place_name(place: int) -> str:
    return {BAR: "bar", OFF: "off"}.get(place, str(place))


def format_play(position: Position, play: Play) -> str:
    hits = {step.target for step in play if position.opposing(step.target)}
    routes = checker_routes(position, play)
    words = []
    for route in dict.fromkeys(routes):
        stops = [place_name(route[0])]
        stops += [f"{place_name(stop)}*" if stop in hits else place_name(stop) for stop in route[1:]]
        hits -= set(route[1:])
        words.append("/".join(stops) + (f"({routes.count(route)})" if routes.count(route) > 1 else ""))
    return " ".join(words)


def checker_routes(position: Position, play: Play) -> list[tuple[int, ...]]:
    """For each checker, rearmost first: where it starts, where it hits on its way, and where it ends."""
    routes: list[list[int]] = []
    for step in sorted(play, reverse=True):
        route = next((route for route in routes if route[-1] == step.source), None)
        if route is None:
            routes.append([step.source, step.target])
        elif position.opposing(step.source):
            route.append(step.target)
        else:
            route[-1] = step.target
    return sorted(map(tuple, routes), reverse=True)


class _Hop(NamedTuple):
    """One checker's move between two typed points, by one die or several."""

    source: int
    target: int

    def __str__(self) -> str:
        return f"{place_name(self.source)}/{place_name(self.target)}"


def parse_play(position: Position, roll: Roll, typed: str) -> Play:
    """The moves may come in any order. Of two ways to one point, it takes the one that hits only if a star says so."""
    hops, legal = _hops(typed), plays(position, roll)
    if not legal:
        raise Refusal("This roll has no legal move, so there is nothing to type.")
    tries = {after(position, play): play for play in _plays_for(position, roll, hops, ())}
    if not tries:
        raise Refusal(_explain_illegal(position, roll, hops))
    # For each legal reading, how far its number of hits is from the number of stars typed.
    misfits = {end: abs(end.theirs[BAR] - position.theirs[BAR] - typed.count("*")) for end in tries if end in legal}
    if not misfits:
        raise Refusal(_explain_unused_dice(roll, next(iter(tries.values())), len(next(iter(legal.values())))))
    meant = [legal[end] for end, misfit in misfits.items() if misfit == min(misfits.values())]
    if len(meant) > 1:
        raise Refusal(f"That can hit in two ways. Type {' or '.join(format_play(position, play) for play in meant)}.")
    return meant[0]


def _hops(typed: str) -> tuple[_Hop, ...]:
    text = re.sub(r"\s*[/\-–>→]+\s*", "/", typed.lower().replace("*", "").replace("×", "x"))
    hops: list[_Hop] = []
    for word in re.sub(r"\s+(?=[(x])", "", text).replace(",", " ").split():
        move = _MOVE.fullmatch(word)
        if not move:
            raise Refusal(f"I cannot read “{word[:20]}”. {_SYNTAX_HELP}")
        places = [_NAMED[name] if name in _NAMED else int(name) for name in move[1].split("/")]
        if max(places) > BAR:
            raise Refusal(f"There is no point {max(places)}. They run from 24 down to 1.")
        hops += [_Hop(*pair) for pair in pairwise(places)] * int(move[2] or move[3] or 1)
    if not hops:
        raise Refusal(f"That names no move. {_SYNTAX_HELP}")
    if len(hops) > _MAX_STEPS:
        raise Refusal(f"That is {len(hops)} moves. A roll has two, or four with doubles.")
    if backward := next((hop for hop in hops if hop.target >= hop.source), None):
        raise Refusal(
            f"{backward} does not go forward. Your checkers move from 24 down to 1, as the board numbers them."
        )
    return tuple(hops)


def _plays_for(now: Position, roll: Roll, hops: tuple[_Hop, ...], made: Play) -> Iterator[Play]:
    """Die by die, since one hop may have to wait halfway for another, as in bar/21(2) with double 2s."""
    if not hops:
        yield made
    for hop in dict.fromkeys(hops):
        others = hops[: hops.index(hop)] + hops[hops.index(hop) + 1 :]
        for die in dict.fromkeys(dice_left(roll, made)):
            step = Step(hop.source, die)
            if step.target >= hop.target and step in now.steps(die):
                rest = (_Hop(step.target, hop.target),) if step.target > hop.target else ()
                yield from _plays_for(now.after(step), roll, rest + others, (*made, step))


def _explain_illegal(position: Position, roll: Roll, hops: tuple[_Hop, ...]) -> str:
    """Plays what can be played, and explains the first hop that is left."""
    made: Play = ()
    waiting = list(hops)
    while True:
        now = after(position, made)
        ways = ((hop, way) for hop in waiting for way in _plays_for(now, roll, (hop,), made))
        if not (found := next(ways, None)):
            hop = next((hop for hop in waiting if hop.source == BAR), waiting[0])
            return f"You cannot play {hop}: {_why_not(now, dice_left(roll, made), hop)}."
        waiting.remove(found[0])
        made = found[1]


def _why_not(now: Position, dice: tuple[int, ...], hop: _Hop) -> str:
    distance = hop.source - hop.target
    if not dice:
        return "your other moves use up the dice"
    if not now.mine[hop.source]:
        return "you have no checker to move from " + ("the bar" if hop.source == BAR else str(hop.source))
    if now.opposing(hop.target) > 1:
        return f"your opponent holds {hop.target} with {now.opposing(hop.target)} checkers"
    others_on_bar = now.mine[BAR] - 1 if hop.source == BAR else now.mine[BAR]
    if others_on_bar and (hop.source != BAR or distance > max(dice)):
        return "every checker on the bar must come in first"
    outside = sum(now.mine[HOME + 1 :])
    others_outside = outside - 1 if hop.source > HOME else outside
    if hop.target == OFF and others_outside:
        return f"all your checkers must be on 1 to {HOME} before you bear off"
    if hop.target == OFF and max(dice) > distance and rearmost(now.mine) > hop.source:
        return f"a larger die bears off only from your highest point, which is {rearmost(now.mine)}"
    for order in (dice, dice[::-1]):
        stops = [hop.source - sum(order[:count]) for count in range(1, len(order) + 1)]
        blocked = [stop for stop in stops if stop > hop.target and now.opposing(stop) > 1]
        if blocked and hop.target in (max(stop, OFF) for stop in stops):
            return f"it must touch down on the way, and your opponent holds {blocked[0]}"
    return f"that is a move of {distance}, and you have {' and '.join(map(str, dict.fromkeys(dice)))} to play"


def _explain_unused_dice(roll: Roll, tried: Play, due: int) -> str:
    if len(tried) == due:
        return f"Only one of the dice can be played, so it must be the larger: the {max(roll)}."
    if roll[0] == roll[1]:
        return f"Doubles play four times, and {due} of these can be played. That plays only {len(tried)}."
    return (
        f"You must play both dice when you can, and that leaves the {dice_left(roll, tried)[0]}. Type the whole play."
    )


class Choices(NamedTuple):
    """Each choice is the steps that it adds to the draft."""

    parts: list[Play]
    """Moves of one checker, or of two from one point."""
    wholes: list[Play]
    """Ways to play all that is left."""


def next_choices(position: Position, roll: Roll, begun: Play) -> Choices:
    """What the menus offer next. Any play takes at most three picks."""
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
