"""What a fight costs and pays."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.games.arena.ruleset import Ruleset
from bot.games.arena.state import Combatant, Ending, Fight, How
from bot.refusal import Refusal

PAYMENT_REASONS = ("fee", "refund", "purse")


class Result(StrEnum):
    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"


class Payment(NamedTuple):
    """From the Arena to a fighter, or the other way if below zero."""

    seat: int
    reason: str
    gold: int


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    points: int
    must_rest: bool
    """Whether the fighter is done for the evening, if this is an arena night."""


def require_near_ranks(rules: Ruleset, rank_points: int, other_rank_points: int) -> None:
    if abs(rules.rank(rank_points) - rules.rank(other_rank_points)) > rules.limits.rank_gap:
        raise Refusal(
            f"{rules.rank_name(rank_points)} and {rules.rank_name(other_rank_points)} are more than "
            f"{rules.limits.rank_gap} ranks apart, too far for a ranked fight. "
            "You can still meet with /arena spar, levelled if you like."
        )


def bonus_points(rules: Ruleset, hp_left: int, ranks_above_loser: int) -> int:
    points = -(-hp_left // rules.points.hit_points_per_point)
    if ranks_above_loser >= rules.limits.rank_gap:
        points = -(-points // 2)
    elif -ranks_above_loser >= rules.limits.rank_gap:
        points += 1
    return min(points, rules.points.cap)


def payments(fight: Fight, rules: Ruleset) -> list[Payment]:
    """All the gold that the fight has moved so far, in order. The list only ever grows."""
    if not fight.ranked or not fight.round:
        return []
    fee, ending = rules.economy.entry_fee, fight.ending
    paid = [Payment(combatant.seat, "fee", -fee) for combatant in fight.combatants]
    if ending and not ending.sides:
        paid += [Payment(combatant.seat, "refund", fee) for combatant in fight.combatants]
    elif ending:
        too_early = ending.how is How.FORFEIT and fight.round < rules.economy.purse_from_round
        prize = ("refund", fee) if too_early else ("purse", rules.economy.purse)
        paid += [Payment(combatant.seat, *prize) for combatant in fight.combatants if combatant.side in ending.sides]
    return [payment for payment in paid if payment.gold]


def outcomes(fight: Fight, rules: Ruleset) -> list[Outcome]:
    """By seat; empty unless the fight was decided."""
    ending = fight.ending
    if not ending or not ending.sides:
        return []
    return [_outcome(fight, rules, ending, combatant) for combatant in fight.combatants]


def _outcome(fight: Fight, rules: Ruleset, ending: Ending, combatant: Combatant) -> Outcome:
    result = Result.LOSS if combatant.side not in ending.sides else Result.DRAW if ending.sides[1:] else Result.WIN
    points = 0
    if fight.ranked and result is Result.WIN and ending.how is How.KNOCKOUT and len(fight.combatants) == 2:
        loser = fight.combatants[1 - combatant.seat]
        gap = rules.rank(combatant.stats.rank_points) - rules.rank(loser.stats.rank_points)
        points = bonus_points(rules, combatant.hp, gap)
    return Outcome(result, points, must_rest=fight.ranked and result is not Result.WIN and not combatant.standing)
