"""The expected result of a round, for any pair of moves.

This repeats the rules with means in place of dice. A test checks it against the real rules.
"""

from functools import cache
from math import prod
from typing import NamedTuple

from bot.arena.rules.actions import Move, MoveKind
from bot.arena.rules.effects import PLAIN, succeeds
from bot.arena.rules.fighter import Stats
from bot.arena.rules.moves import effects_of, involved_in, swiftness
from bot.arena.rules.ruleset import FULL_MIGHT, Effects, Ruleset, Spell, Strike, ruleset_cache
from bot.arena.rules.state import RANGE_AFTER, Range

ATTACK = Move(MoveKind.ATTACK)


class Stance:
    def __init__(self, rules: Ruleset, stats: Stats, keys: frozenset[str], armed: bool, recovering: bool) -> None:
        self.rules, self.stats, self.keys, self.armed, self.recovering = rules, stats, keys, armed, recovering
        statuses = [rules.statuses[key] for key in sorted(keys)]
        self.might = stats.might / FULL_MIGHT
        self.stopped = recovering or any(status.loses_move for status in statuses)
        self.forbids = frozenset(kind for status in statuses for kind in status.forbids)
        self.initiative = sum(status.initiative for status in statuses)
        self.to_hit = stats.to_hit + sum(status.to_hit for status in statuses)
        self.to_cast = stats.to_cast + sum(status.to_cast for status in statuses)
        self.to_save = stats.to_save + sum(status.to_save for status in statuses)
        self.evasion = sum(status.evasion for status in statuses)
        self.steady = any(status.steady for status in statuses)
        self.add = sum(status.damage_add for status in statuses)
        self.multiply = prod(status.damage_multiply for status in statuses)
        self.reflects_up_to = max((status.reflects_up_to for status in statuses), default=0)
        self.backlash = sum(status.backlash.mean for status in statuses if status.backlash) * self.might
        self.bleeds = sum(status.ongoing_damage.mean for status in statuses if status.ongoing_damage)
        self.mends = sum(status.ongoing_healing.mean for status in statuses if status.ongoing_healing) * self.might
        self._guards = {}
        for by_weapon, source in ((True, "weapons"), (False, "spells")):
            guards = [status for status in statuses if status.guards in (source, "both")]
            subtract = sum(guard.guard_subtract for guard in guards) * self.might
            self._guards[by_weapon] = (subtract, prod(guard.guard_divide for guard in guards))

    def suffers(self, damage: float, *, by_weapon: bool, pierces: bool = False) -> float:
        subtract, divide = self._guards[by_weapon]
        lost_to_rounding = (divide - 1) / 2
        return max(0.0, (damage - (0 if pierces else subtract) - lost_to_rounding) / divide)

    def under(self, keys: frozenset[str]) -> "Stance":
        return stance_of(self.rules, self.stats, keys, self.armed, self.recovering)


stance_of = ruleset_cache(maxsize=4096)(Stance)


class Play:
    def __init__(self, rules: Ruleset, move: Move) -> None:
        self.move, self.habit = move, move.habit
        self.effects = effects = effects_of(rules, move)
        self.involves = frozenset(involved_in(rules, move))
        self.is_cast = move.kind is MoveKind.CAST
        self.cost = effects.cost if self.is_cast and isinstance(effects, Spell) else 0
        self.range_after = RANGE_AFTER.get(effects.step or "" if effects else move.kind)


play_of = ruleset_cache(maxsize=4096)(Play)


class Outcome(NamedTuple):
    """Of one move. The first two are hit points, the others chances."""

    dealt: float = 0
    taken: float = 0
    strikes: float = 0
    aids: float = 0
    afflicts: float = 0
    fumbles: float = 0


class Exchange(NamedTuple):
    mine: Outcome
    theirs: Outcome
    i_lead: float
    they_lead: float
    range_changes: float


NOTHING = Outcome()


@ruleset_cache(maxsize=1 << 14)
def exchange(me: Stance, foe: Stance, range_: Range, mine: Play, theirs: Play) -> Exchange:
    if me.stopped or foe.stopped:
        i_lead, they_lead = float(foe.stopped), float(not foe.stopped)
    else:
        edge = _speed(me, range_, mine) - _speed(foe, range_, theirs)
        i_lead, they_lead = _leads(me.stats.initiative_die, foe.stats.initiative_die, edge)
    my_lead, their_reply, changes = _in_turn(me, foe, range_, mine, theirs) if i_lead else (NOTHING, NOTHING, 0)
    their_lead, my_reply, also = _in_turn(foe, me, range_, theirs, mine) if they_lead else (NOTHING, NOTHING, 0)
    tie = 1 - i_lead - they_lead
    my_tie, their_tie = outcome(me, foe, range_, mine, False), outcome(foe, me, range_, theirs, False)
    together = max(_shifts(range_, mine, my_tie), _shifts(range_, theirs, their_tie))
    return Exchange(
        _blend(i_lead, my_lead, they_lead, my_reply, my_tie),
        _blend(they_lead, their_lead, i_lead, their_reply, their_tie),
        i_lead,
        they_lead,
        i_lead * changes + they_lead * also + tie * together,
    )


def _speed(actor: Stance, range_: Range, play: Play) -> int:
    return actor.initiative + swiftness(actor.rules, actor.stats, play.move, range_)


@ruleset_cache(maxsize=4096)
def _leads(my_die: int, their_die: int, edge: int) -> tuple[float, float]:
    gaps = [mine + edge - theirs for mine in range(my_die) for theirs in range(their_die)]
    return sum(gap > 0 for gap in gaps) / len(gaps), sum(gap < 0 for gap in gaps) / len(gaps)


def _blend(share: float, one: Outcome, other_share: float, other: Outcome, otherwise: Outcome) -> Outcome:
    rest = 1 - share - other_share
    return Outcome(*[share * a + other_share * b + rest * c for a, b, c in zip(one, other, otherwise, strict=True)])


def _shifts(range_: Range, play: Play, result: Outcome) -> float:
    return result.aids if play.range_after not in (None, range_) else 0


def _in_turn(first: Stance, second: Stance, range_: Range, lead: Play, reply: Play) -> tuple[Outcome, Outcome, float]:
    """Both outcomes when one move comes first, and the chance that the range ends up changed."""
    opening = outcome(first, second, range_, lead, True)
    answer = _answer(second, first, range_, reply, opening.strikes)
    changes = _shifts(range_, reply, answer)
    effects, new_range = lead.effects, lead.range_after or range_
    guarded, hampered = (
        (_at_once(first, effects.gain), _at_once(second, effects.inflict)) if effects else (first, second)
    )
    if (guarded, hampered, new_range) == (first, second, range_):
        return opening, answer, changes
    chance = opening.aids if hampered is second else opening.afflicts
    altered = _answer(hampered, guarded, new_range, reply, opening.strikes)
    shifts = _shifts(new_range, reply, altered)
    changes = (1 - chance) * changes + chance * (shifts if new_range is range_ else 1 - shifts)
    return opening, _blend(chance, altered, 0, NOTHING, answer), changes


def _at_once(bearer: Stance, key: str | None) -> Stance:
    return bearer.under(bearer.keys | {key}) if key and not bearer.rules.statuses[key].delayed else bearer


def _answer(actor: Stance, target: Stance, range_: Range, play: Play, struck: float) -> Outcome:
    planned = outcome(actor, target, range_, play, False)
    if not (struck and play.is_cast) or actor.steady:
        return planned
    backup = outcome(actor, target, range_, play_of(actor.rules, ATTACK), False)
    return _blend(struck, backup, 0, NOTHING, planned)


@ruleset_cache(maxsize=1 << 13)
def outcome(actor: Stance, target: Stance, range_: Range, play: Play, won_initiative: bool) -> Outcome:
    """Of a move that is not disrupted."""
    effects = play.effects
    if actor.stopped or actor.forbids & play.involves:
        return NOTHING
    if effects is None:
        return _attack(actor, target, range_, PLAIN) if play.move.kind is MoveKind.ATTACK else Outcome(aids=1)
    if effects.needs == "won_initiative" and not won_initiative:
        result = NOTHING
    elif effects.strike:
        blow = _attack(actor, target, play.range_after or range_, effects.strike)
        rider, hit = _assault(actor, target, effects), blow.strikes
        result = blow._replace(dealt=blow.dealt + hit * rider.dealt, aids=1, afflicts=hit * rider.afflicts)
    else:
        result = _assault(actor, target, effects) if effects.offensive else Outcome(aids=1)
    if not play.is_cast:
        return result
    works = _chance(actor.to_cast)
    return _blend(works, result, 1 / 20, Outcome(fumbles=1), NOTHING)


@cache
def _chance(needed: int) -> float:
    return sum(succeeds(face, needed) for face in range(1, 21)) / 20


def _attack(actor: Stance, target: Stance, range_: Range, strike: Strike) -> Outcome:
    stats = actor.stats
    if range_ is Range.MISSILE and not actor.armed:
        return NOTHING
    weapon = actor.rules.weapons[stats.melee if range_ is Range.MELEE else stats.missile]
    hits = _chance(actor.to_hit + weapon.to_hit + strike.to_hit + target.evasion)
    crits = min(hits, (21 - stats.crit_from) / 20)
    damage = (weapon.damage.mean + actor.add) * actor.multiply * strike.multiply * actor.might
    plain = target.suffers(damage, by_weapon=True, pierces=weapon.pierces)
    critical = target.suffers(damage * stats.crit_factor, by_weapon=True, pierces=weapon.pierces)
    sound = 19 / 20
    return Outcome(
        dealt=weapon.attacks * sound ** (weapon.attacks - 1) * ((hits - crits) * plain + crits * critical),
        taken=actor.suffers(target.backlash, by_weapon=False),
        strikes=sound**weapon.attacks - (sound - hits) ** weapon.attacks,
        fumbles=1 - sound**weapon.attacks,
    )


def _assault(actor: Stance, target: Stance, effects: Effects) -> Outcome:
    is_spell = isinstance(effects, Spell)
    damage = effects.damage.mean * actor.might if effects.damage else 0
    suffered, returned = (one.suffers(damage, by_weapon=not is_spell) for one in (target, actor))
    if isinstance(effects, Spell) and effects.cost <= target.reflects_up_to:
        return Outcome(taken=returned)
    saves = min(max((21 - target.to_save) / 20, 0), 1) if effects.save else 0
    halved = saves if effects.save == "halves" else 0
    lands = 1 - saves + halved
    return Outcome(
        dealt=(1 - saves) * suffered + halved * max(0, suffered / 2 - 0.25),
        taken=saves * returned if effects.save == "reflects" else 0,
        strikes=lands if is_spell and damage else 0,
        aids=lands,
        afflicts=1 - saves,
    )
