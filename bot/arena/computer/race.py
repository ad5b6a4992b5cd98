"""Models the rest of a fight as a damage race: both sides repeat their usual moves until one runs out of hit points.

This gives one unit, rounds of lead, in which to value a hit point, a spell point, a status and the range.
"""

from typing import NamedTuple

from bot.arena.computer.forecast import ATTACK, Play, Profile, exchange, play_of
from bot.arena.rules.actions import MoveKind
from bot.arena.rules.moves import candidate_moves
from bot.arena.rules.ruleset import ruleset_cache
from bot.arena.rules.state import Range

OTHER_RANGE = {Range.MELEE: Range.MISSILE, Range.MISSILE: Range.MELEE}
MIN_DAMAGE_PER_ROUND = 0.5
RANGE_KEPT_SHARE = 0.65
"""How much of the time the range is expected to stay as it is."""


class Routine(NamedTuple):
    """What a fighter does each round: their best damaging spell as often as their points allow, or else an attack."""

    spell: Play | None = None
    casting: float = 0
    hp_per_sp: float = 0
    """What one more spell point would deal or heal."""

    def plays(self, attack: Play) -> list[tuple[Play, float]]:
        """Each move with its frequency."""
        mix = ((attack, 1 - self.casting), (self.spell or attack, self.casting))
        return [(play, frequency) for play, frequency in mix if frequency]


@ruleset_cache(maxsize=4096)
def routine_of(actor: Profile, target: Profile, range_: Range, sp_a_round: float) -> Routine:
    attack = play_of(actor.rules, ATTACK)
    with_weapon = exchange(actor, target, range_, attack, attack).mine.dealt
    plays = [play_of(actor.rules, move) for move in candidate_moves(actor.rules, actor.stats.spells, (), None)]
    gains: dict[Play, float] = {}
    for play in plays:
        spell = play.effects
        if play.is_cast and spell and spell.needs != "wounded":
            result = exchange(actor, target, range_, play, attack).mine
            healed = result.aids * spell.heal.mean * actor.might if spell.heal else 0
            if (gain := result.dealt + healed - with_weapon) > 0:
                gains[play] = gain

    def gain_with(play: Play, budget: float) -> float:
        return gains[play] * min(1, budget / play.cost)

    budget = sp_a_round or 1
    with_more, with_less = (max((gain_with(play, budget * by) for play in gains), default=0) for by in (1.3, 0.7))
    damaging = [play for play in gains if play.effects and play.effects.damage]
    best = max(damaging, key=lambda play: gain_with(play, budget), default=None)
    return Routine(best, min(1, sp_a_round / best.cost) if best else 0, (with_more - with_less) / (0.6 * budget))


@ruleset_cache(maxsize=1 << 13)
def _damage_per_round(
    actor: Profile, target: Profile, range_: Range, routine: Routine, other: Routine
) -> tuple[float, float]:
    """The hit points that the target loses to the actor, and that the actor loses to backlash and statuses."""
    attack, dealt, taken = play_of(actor.rules, ATTACK), 0.0, 0.0
    for answer, frequency in other.plays(attack):
        with_weapon = exchange(actor, target, range_, attack, answer).mine
        cast = exchange(actor, target, range_, routine.spell, answer).mine if routine.spell else with_weapon
        casting = routine.casting if cast.dealt - cast.taken > with_weapon.dealt - with_weapon.taken else 0
        dealt += frequency * (casting * cast.dealt + (1 - casting) * with_weapon.dealt)
        taken += frequency * (casting * cast.taken + (1 - casting) * with_weapon.taken)
    from_statuses = actor.damage_taken(actor.ongoing_damage * target.might, by_weapon=False)
    return dealt, taken + from_statuses - actor.ongoing_healing


class Race:
    """From the side of `me`. Both profiles are without statuses."""

    def __init__(self, me: Profile, foe: Profile, range_: Range, my_sp_a_round: float, their_sp_a_round: float) -> None:
        self._me, self._foe, self._range = me, foe, range_
        self.routine = routine_of(me, foe, range_, my_sp_a_round)
        self.their_routine = routine_of(foe, me, range_, their_sp_a_round)
        dealt, taken = self._losses(me, foe, range_)
        dealt_there, taken_there = self._losses(me, foe, OTHER_RANGE[range_])
        self.their_hp_worth = 1 / max((dealt + dealt_there) / 2, MIN_DAMAGE_PER_ROUND)
        self.my_hp_worth = 1 / max((taken + taken_there) / 2, MIN_DAMAGE_PER_ROUND)
        self._leads: dict[tuple[frozenset[str], frozenset[str]], tuple[float, float]] = {}
        self._edges: dict[Play, float] = {}

    def edge(self, play: Play) -> float:
        """The lead gained in a usual round by making this move instead of an attack."""
        if play not in self._edges:
            attack, edge = play_of(self._me.rules, ATTACK), 0.0
            for answer, frequency in self.their_routine.plays(attack):
                for move, sign in ((play, frequency), (attack, -frequency)):
                    mine, theirs, *_ = exchange(self._me, self._foe, play.range_after or self._range, move, answer)
                    edge += sign * (mine.dealt + theirs.taken) * self.their_hp_worth
                    edge -= sign * (theirs.dealt + mine.taken) * self.my_hp_worth
            self._edges[play] = edge
        return self._edges[play]

    def lead(self, mine: frozenset[str], theirs: frozenset[str]) -> float:
        """The lead gained in a round under these statuses."""
        here, there = self._by_range(mine, theirs)
        away = MoveKind.RETREAT if self._range is Range.MELEE else MoveKind.ADVANCE
        wants_to_move = self._me.with_statuses(mine) if there > here else self._foe.with_statuses(theirs)
        return here if away in wants_to_move.forbids else RANGE_KEPT_SHARE * here + (1 - RANGE_KEPT_SHARE) * there

    def other_range_gain(self, mine: frozenset[str], theirs: frozenset[str]) -> float:
        here, there = self._by_range(mine, theirs)
        return there - here

    def _by_range(self, mine: frozenset[str], theirs: frozenset[str]) -> tuple[float, float]:
        if (mine, theirs) not in self._leads:
            me, foe = self._me.with_statuses(mine), self._foe.with_statuses(theirs)
            losses = [self._losses(me, foe, at) for at in (self._range, OTHER_RANGE[self._range])]
            here, there = (dealt * self.their_hp_worth - taken * self.my_hp_worth for dealt, taken in losses)
            self._leads[mine, theirs] = here, there
        return self._leads[mine, theirs]

    def _losses(self, me: Profile, foe: Profile, range_: Range) -> tuple[float, float]:
        """The hit points that the opponent and I lose in a round."""
        dealt, own = _damage_per_round(me, foe, range_, self.routine, self.their_routine)
        taken, their_own = _damage_per_round(foe, me, range_, self.their_routine, self.routine)
        return dealt + their_own, taken + own


race_of = ruleset_cache(maxsize=512)(Race)
