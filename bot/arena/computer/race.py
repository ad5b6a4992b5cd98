"""The rest of a fight as a race, in which both sides repeat their staple moves until one runs out of hit points.

It puts a price on everything, in rounds of lead: a hit point, a spell point, a status, the range.
"""

from typing import NamedTuple

from bot.arena.computer.forecast import ATTACK, Play, Stance, exchange, play_of
from bot.arena.rules.actions import MoveKind
from bot.arena.rules.moves import repertoire
from bot.arena.rules.ruleset import ruleset_cache
from bot.arena.rules.state import Range

OTHER_RANGE = {Range.MELEE: Range.MISSILE, Range.MISSILE: Range.MELEE}
SLOWEST_PACE = 0.5
RANGE_HOLDS = 0.65
"""How much of the time the range is expected to stay as it is."""


class Routine(NamedTuple):
    """What a fighter does round after round: the best plain spell as often as its points allow, or else an attack."""

    spell: Play | None = None
    casting: float = 0
    hp_per_sp: float = 0
    """What one more spell point would deal or heal."""

    def plays(self, attack: Play) -> list[tuple[Play, float]]:
        """Each with how often it is made."""
        mix = ((attack, 1 - self.casting), (self.spell or attack, self.casting))
        return [(play, often) for play, often in mix if often]


@ruleset_cache(maxsize=4096)
def routine_of(actor: Stance, target: Stance, range_: Range, sp_a_round: float) -> Routine:
    attack = play_of(actor.rules, ATTACK)
    armed = exchange(actor, target, range_, attack, attack).mine.dealt
    plays = [play_of(actor.rules, move) for move in repertoire(actor.rules, actor.stats.spells, (), None)]
    gains: dict[Play, float] = {}
    for play in plays:
        if play.is_cast and (spell := play.effects) and spell.needs != "wounded":
            result = exchange(actor, target, range_, play, attack).mine
            healed = result.aids * spell.heal.mean * actor.might if spell.heal else 0
            if (gain := result.dealt + healed - armed) > 0:
                gains[play] = gain

    def gain_with(play: Play, budget: float) -> float:
        return gains[play] * min(1, budget / play.cost)

    budget = sp_a_round or 1
    richer, poorer = (max((gain_with(play, budget * by) for play in gains), default=0) for by in (1.3, 0.7))
    damaging = [play for play in gains if play.effects and play.effects.damage]
    best = max(damaging, key=lambda play: gain_with(play, budget), default=None)
    return Routine(best, min(1, sp_a_round / best.cost) if best else 0, (richer - poorer) / (0.6 * budget))


@ruleset_cache(maxsize=1 << 13)
def _pace(actor: Stance, target: Stance, range_: Range, routine: Routine, other: Routine) -> tuple[float, float]:
    """The hit points that the target and the actor lose in a round, by the actor's doing or to the actor's statuses."""
    attack, dealt, taken = play_of(actor.rules, ATTACK), 0.0, 0.0
    for answer, often in other.plays(attack):
        armed = exchange(actor, target, range_, attack, answer).mine
        cast = exchange(actor, target, range_, routine.spell, answer).mine if routine.spell else armed
        casting = routine.casting if cast.dealt - cast.taken > armed.dealt - armed.taken else 0
        dealt += often * (casting * cast.dealt + (1 - casting) * armed.dealt)
        taken += often * (casting * cast.taken + (1 - casting) * armed.taken)
    return dealt, taken + actor.suffers(actor.bleeds * target.might, by_weapon=False) - actor.mends


class Race:
    """From the side of `me`. Both stances are bare of statuses."""

    def __init__(self, me: Stance, foe: Stance, range_: Range, my_sp_a_round: float, their_sp_a_round: float) -> None:
        self._me, self._foe, self._range = me, foe, range_
        self.routine = routine_of(me, foe, range_, my_sp_a_round)
        self.their_routine = routine_of(foe, me, range_, their_sp_a_round)
        (dealt, taken), (dealt_there, taken_there) = (self._losses(me, foe, at) for at in (range_, OTHER_RANGE[range_]))
        self.their_hp_worth = 1 / max((dealt + dealt_there) / 2, SLOWEST_PACE)
        self.my_hp_worth = 1 / max((taken + taken_there) / 2, SLOWEST_PACE)
        self._leads: dict[tuple[frozenset[str], frozenset[str]], tuple[float, float]] = {}
        self._edges: dict[Play, float] = {}

    def edge(self, play: Play) -> float:
        """What the blows of an ordinary round gain me if I make this move instead of an attack."""
        if play not in self._edges:
            attack, edge = play_of(self._me.rules, ATTACK), 0.0
            for answer, often in self.their_routine.plays(attack):
                for move, sign in ((play, often), (attack, -often)):
                    mine, theirs, *_ = exchange(self._me, self._foe, play.range_after or self._range, move, answer)
                    edge += sign * (mine.dealt + theirs.taken) * self.their_hp_worth
                    edge -= sign * (theirs.dealt + mine.taken) * self.my_hp_worth
            self._edges[play] = edge
        return self._edges[play]

    def lead(self, mine: frozenset[str], theirs: frozenset[str]) -> float:
        """What I gain in a round under these statuses."""
        here, there = self._by_range(mine, theirs)
        away = MoveKind.RETREAT if self._range is Range.MELEE else MoveKind.ADVANCE
        keen_to_move = self._me.under(mine) if there > here else self._foe.under(theirs)
        return here if away in keen_to_move.forbids else RANGE_HOLDS * here + (1 - RANGE_HOLDS) * there

    def other_range_gain(self, mine: frozenset[str], theirs: frozenset[str]) -> float:
        here, there = self._by_range(mine, theirs)
        return there - here

    def _by_range(self, mine: frozenset[str], theirs: frozenset[str]) -> tuple[float, float]:
        if (mine, theirs) not in self._leads:
            me, foe = self._me.under(mine), self._foe.under(theirs)
            here, there = (
                dealt * self.their_hp_worth - taken * self.my_hp_worth
                for dealt, taken in (self._losses(me, foe, at) for at in (self._range, OTHER_RANGE[self._range]))
            )
            self._leads[mine, theirs] = here, there
        return self._leads[mine, theirs]

    def _losses(self, me: Stance, foe: Stance, range_: Range) -> tuple[float, float]:
        """The opponent's and mine, in a round."""
        dealt, own = _pace(me, foe, range_, self.routine, self.their_routine)
        taken, their_own = _pace(foe, me, range_, self.their_routine, self.routine)
        return dealt + their_own, taken + own


race_of = ruleset_cache(maxsize=512)(Race)
