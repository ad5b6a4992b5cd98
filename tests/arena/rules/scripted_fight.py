"""A fight to script. In each round the dice go: initiative by seat, then each move's rolls as it is made."""

from dataclasses import replace
from pathlib import Path

from bot.arena.rules.actions import Choose, Join, Move, MoveKind, Ready
from bot.arena.rules.fighter import Entrant, starting_build, stats_of
from bot.arena.rules.game import Duel
from bot.arena.rules.state import Fight, Terms
from bot.arena.rulesets.parser import parse
from tests.scripted_dice import Script

SOURCE = Path(__file__).with_name("scripted.toml").read_text("utf-8")
RULES = parse(SOURCE)
ATTACK, ADVANCE, RETREAT, PASS = map(Move, (MoveKind.ATTACK, MoveKind.ADVANCE, MoveKind.RETREAT, MoveKind.PASS))
COUNT_MISSILES, COUNT_SP = Move(MoveKind.COUNT_MISSILES), Move(MoveKind.COUNT_SPELL_POINTS)
A_FIRST, B_FIRST, TIE = (6, 1), (1, 6), (3, 3)
A, B, C = 1, 2, 3


def cast(spell, power=1, backup=None, target=None):
    return Move(MoveKind.CAST, spell, power, backup, target)


def use(spec):
    return Move(MoveKind.ITEM, spec)


def entrant(class_key, *, rules=RULES, specs=None, points=0, gold=0, **changes):
    build = starting_build(rules, class_key)
    stats = replace(stats_of(rules, class_key, build, points), **changes)
    return Entrant(stats, build.specs if specs is None else specs, gold=gold)


class ScriptedFight:
    def __init__(self, *entrants, rules=RULES, melee=True, ready=True, sides=None, **terms):
        self.game, self.events = Duel(rules), []
        self.fight = Fight(Terms(start_at_melee=melee, seats=max(2, len(entrants)), **terms))
        for seat, one in enumerate(entrants):
            one = entrant(one, rules=rules) if isinstance(one, str) else one
            self.do(Join(seat + 1, one, side=sides and sides[seat]))
        for seat in range(len(entrants) if ready else 0):
            self.do(Ready(seat + 1))

    @property
    def a(self):
        return self.fight.combatants[0]

    @property
    def b(self):
        return self.fight.combatants[1]

    @property
    def awaited(self):
        return self.game.awaited(self.fight)

    def do(self, action, *faces):
        dice = Script(*faces)
        self.fight, self.events = self.game.apply(self.fight, action, dice)
        assert not dice.left, "the script has dice left over"

    def round(self, *moves, dice):
        """A move for each seat; `None` for one that must not be waited for."""
        choices = [Choose(seat + 1, move) for seat, move in enumerate(moves) if move]
        assert [choice.player for choice in choices] == self.awaited
        for choice in choices[:-1]:
            self.do(choice)
        self.do(choices[-1], *dice)

    def idle(self, rounds=1):
        for _ in range(rounds):
            moves = [PASS if one.player in self.awaited else None for one in self.fight.combatants]
            self.round(*moves, dice=[1] * len(self.awaited))

    def events_of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def view(self, viewer=None):
        return self.game.view(self.fight, viewer)
