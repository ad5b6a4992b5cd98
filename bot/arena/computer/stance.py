"""A fighter and a move, reduced to the numbers that forecasts need.

Both are made once and compared by identity, which keeps the caches that are keyed by them cheap.
"""

from math import prod

from bot.arena.rules.actions import Move, MoveKind
from bot.arena.rules.caches import ruleset_cache
from bot.arena.rules.fighter import Stats
from bot.arena.rules.moves import effects_of, involved_in
from bot.arena.rules.ruleset import FULL_MIGHT, Ruleset, Spell
from bot.arena.rules.state import RANGE_AFTER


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
