"""What each move is worth to a fighter this round, in rounds of lead in the race."""

from math import hypot
from typing import NamedTuple

from bot.arena.computer.forecast import Outcome, Play, Stance, outcome, stance_of
from bot.arena.computer.race import Race, race_of
from bot.arena.rules.actions import MoveKind
from bot.arena.rules.ruleset import Effects, Ruleset
from bot.arena.rules.state import Range
from bot.arena.rules.view import FighterView

NO_STATUS: frozenset[str] = frozenset()
PLENTY = 8.0
_BUDGETS = (0.0, 1.0, 2.0, 3.0, 4.0, 5.5, 5.5, PLENTY)
"""Spell points a round, in a few steps so that races can be cached."""
FINISHING_BLOW = 0.8
"""An opponent left at 1 hit point would still take about this many rounds to bring down."""
DISCOUNT = 0.85
"""The share of a spec's usual gain that it is worth unused, while there is time to find a better moment."""
MIN_SPEC_WORTH = 0.3
DICE_SPREAD = 0.7
STEP_WORTH = 0.9


class Corner:
    """A fighter, as far as anyone watching can tell."""

    def __init__(self, rules: Ruleset, figure: FighterView, round_: int) -> None:
        stats = figure.stats
        self.figure = figure
        self.sp = stats.sp - figure.spending.sp
        armed = figure.spending.missiles < stats.missiles
        self.bare = stance_of(rules, stats, NO_STATUS, armed, False)
        self.now, self.next_round = self.bare, NO_STATUS
        if figure.lasting or figure.recovering:
            keys = frozenset([lasting.status for lasting in figure.lasting if lasting.works_in(round_)])
            self.now = stance_of(rules, stats, keys, armed, figure.recovering)
            self.next_round = frozenset([lasting.status for lasting in figure.lasting if lasting.works_in(round_ + 1)])

    def would_stack(self, key: str | None, round_: int) -> bool:
        return any(
            lasting.status == key and lasting.last_round >= round_ + self.bare.rules.statuses[key].delayed
            for lasting in self.figure.lasting
        )


class Worth(NamedTuple):
    """Of the parts of a move's outcome."""

    per_damage: float
    per_recoil: float
    aid: float
    affliction: float
    cost: float
    kills: float
    """The chance that it ends the fight."""


class Outlook:
    def __init__(self, me: Corner, foe: Corner, range_: Range, round_: int, rounds_allowed: int) -> None:
        self.me, self.foe, self.range, self._round = me, foe, range_, round_
        rounds = self._rounds_left(race_of(me.bare, foe.bare, range_, PLENTY, PLENTY))
        self.race = race_of(me.bare, foe.bare, range_, _budget(me.sp, rounds), _budget(foe.sp, rounds))
        self._rounds_to_come = max(0.3, min(self._rounds_left(self.race) - 1, rounds_allowed - round_))
        self._lead = self.race.lead(me.next_round, foe.next_round)
        self._lost_round = self._span(1)

    def other_range(self) -> float:
        """Whoever loses by it can step back at the price of a move, which caps what it is worth."""
        gain = self.race.other_range_gain(self.me.next_round, self.foe.next_round)
        return max(min(gain * self._rounds_to_come, STEP_WORTH + gain / 2), gain / 2 - STEP_WORTH)

    def score(self, worth: Worth, result: Outcome, dead_first: float) -> float:
        dealt, taken, _, aids, afflicts, fumbles = result
        gained = dealt * worth.per_damage + aids * worth.aid + afflicts * worth.affliction
        return (1 - dead_first) * (gained - taken * worth.per_recoil - fumbles * self._lost_round) - worth.cost

    def worth(self, play: Play) -> Worth:
        result = outcome(self.me.now, self.foe.now, self.range, play, True)
        blow = result.dealt / (result.strikes or 1)
        per_damage, fatal = _damage_worth(blow, self.foe.figure.hp, self.race.their_hp_worth)
        per_recoil, kills = self.race.my_hp_worth, fatal * result.strikes
        if (effects := play.effects) is None:
            return Worth(per_damage, per_recoil, 0, 0, 0, kills)
        if effects.save == "reflects":
            per_recoil, _ = _damage_worth(blow, self.me.figure.hp, per_recoil)
        me, aid, affliction = self.me, self._aid(effects), self._affliction(effects)
        healing = effects.heal.mean * me.bare.might if effects.heal else 0
        cost = play.cost * self._sp_worth
        if play.move.kind is MoveKind.ITEM:
            usual = outcome(me.bare, self.foe.bare, self.range, play, True)
            gain = usual.aids * (aid + healing * self.race.my_hp_worth) + usual.afflicts * affliction
            time_to_use_all = min(1, self._rounds_to_come / (me.figure.spec_count + 2))
            cost = DISCOUNT * time_to_use_all * max(MIN_SPEC_WORTH, gain + self.race.edge(play))
        aid += _capped(healing, me.figure.stats.hp - me.figure.hp)[0] * self.race.my_hp_worth
        return Worth(per_damage, per_recoil, aid, affliction, cost, kills)

    def is_futile(self, play: Play) -> bool:
        effects, me, foe = play.effects, self.me, self.foe
        return effects is not None and (
            bool(foe.figure.lasting and foe.would_stack(effects.inflict, self._round))
            or bool(me.figure.lasting and me.would_stack(effects.gain, self._round))
        )

    @property
    def _sp_worth(self) -> float:
        return self.race.routine.hp_per_sp * self.race.their_hp_worth

    def _rounds_left(self, race: Race) -> float:
        return min(self.foe.figure.hp * race.their_hp_worth, self.me.figure.hp * race.my_hp_worth) + 0.5

    def _span(self, rounds: float) -> float:
        """How many of so many coming rounds the fight can be expected to last."""
        return rounds * self._rounds_to_come / hypot(rounds, self._rounds_to_come)

    def _aid(self, effects: Effects) -> float:
        """Healing aside."""
        me, theirs, race, worth = self.me, self.foe.next_round, self.race, 0.0
        if effects.restores:
            worth += min(effects.restores, me.figure.stats.sp - me.sp) * self._sp_worth
        if effects.gain:
            gain = race.lead(me.next_round | {effects.gain}, theirs) - self._lead
            worth += gain * self._span(_rounds_after_this(me.bare, effects, effects.gain))
        if effects.ends and (ended := me.next_round.intersection(effects.ends)):
            worth += (race.lead(me.next_round - ended, theirs) - self._lead) * self._remaining(me, ended)
        return worth

    def _affliction(self, effects: Effects) -> float:
        mine, foe, race, worth = self.me.next_round, self.foe, self.race, 0.0
        if effects.inflict:
            gain = race.lead(mine, foe.next_round | {effects.inflict}) - self._lead
            worth += gain * self._span(_rounds_after_this(foe.bare, effects, effects.inflict))
        if effects.strips and (ended := foe.next_round.intersection(effects.strips)):
            worth += (race.lead(mine, foe.next_round - ended) - self._lead) * self._remaining(foe, ended)
        return worth

    def _remaining(self, bearer: Corner, keys: frozenset[str]) -> float:
        return self._span(max(each.last_round for each in bearer.figure.lasting if each.status in keys) - self._round)


def _damage_worth(blow: float, hp: int, per_hp: float) -> tuple[float, float]:
    """For each point, and the chance of a knockout. Damage past one is wasted, but the knockout has its own worth."""
    useful, fatal = _capped(blow, hp - 0.5)
    return ((useful * per_hp + fatal * FINISHING_BLOW) / blow, fatal) if fatal else (per_hp, 0)


def _capped(mean: float, cap: float) -> tuple[float, float]:
    """What is left on average of a roll that is cut off at `cap`, and the chance that it gets that far."""
    least, most = mean * (1 - DICE_SPREAD), mean * (1 + DICE_SPREAD)
    if most <= cap:
        return mean, 0
    reaches = min(1, (most - cap) / (most - least))
    return reaches * cap + (1 - reaches) * (least + cap) / 2, reaches


def _budget(sp: int, rounds: float) -> float:
    return _BUDGETS[min(int(sp / max(rounds, 1) + 0.6), len(_BUDGETS) - 1)]


def _rounds_after_this(bearer: Stance, effects: Effects, key: str) -> float:
    """What a status does in the round of casting is part of that round's forecast."""
    status = bearer.rules.statuses[key]
    if status.delayed or status.ongoing_damage or status.ongoing_healing:
        return effects.rounds
    in_time = 1 if effects.needs == "won_initiative" else min(max(0.42 + effects.initiative / 7, 0), 1)
    return effects.rounds - in_time
