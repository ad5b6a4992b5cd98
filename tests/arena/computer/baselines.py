"""Fixed strategies for the balance tests. In a well-balanced ruleset, each loses to the hard computer."""

from collections.abc import Callable
from random import Random

from bot.arena.rules.actions import Move, MoveKind
from bot.arena.rules.moves import effects_of
from bot.arena.rules.ruleset import Effects
from bot.arena.rules.view import FightView


def close_in(view: FightView, _: Random) -> Move:
    return _first(view, MoveKind.ADVANCE, MoveKind.ATTACK)


def shoot(view: FightView, _: Random) -> Move:
    """Retreat and shoot, for as long as there are missiles."""
    return _first(view, MoveKind.RETREAT if view.secrets.missiles else MoveKind.ADVANCE, MoveKind.ATTACK)


def stall(view: FightView, rng: Random) -> Move:
    """Heal whenever a quarter of the hit points are gone, and keep away."""
    me = view.me
    cures = _moves_with(view, lambda effects: bool(effects.heal) and not effects.offensive)
    return cures[0] if cures and me.hp * 4 <= me.stats.hp * 3 else shoot(view, rng)


def chain_hold(view: FightView, _: Random) -> Move:
    """Keep the opponent from moving for as long as possible, and attack meanwhile."""
    statuses, foe = view.rules.statuses, view.fighters[1 - view.secrets.seat]
    held = any(statuses[each.status].loses_move and each.last_round > view.round for each in foe.lasting)
    holds = _moves_with(view, lambda effects: bool(effects.inflict and statuses[effects.inflict].loses_move))
    if holds and not held:
        return max(holds, key=lambda move: move.power)
    return _first(view, MoveKind.ATTACK, MoveKind.ADVANCE)


def _first(view: FightView, *kinds: MoveKind) -> Move:
    return next(move for kind in (*kinds, MoveKind.PASS) for move in view.secrets.moves if move.kind is kind)


def _moves_with(view: FightView, wanted: Callable[[Effects], bool]) -> list[Move]:
    return [move for move in view.secrets.moves if (effects := effects_of(view.rules, move)) and wanted(effects)]
