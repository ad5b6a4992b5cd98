"""What a fight costs and pays."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil
from typing import NamedTuple

from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Combatant, CompetitionKind, Ending, EndingKind, Fight
from bot.core.errors import Refusal


class Result(StrEnum):
    WIN = "win"
    LOSS = "loss"
    DRAW = "draw"


class Payment(NamedTuple):
    """Gold paid to a fighter, or by them if negative. The other party is the Arena or, for a tithe, the guild."""

    seat: int
    reason: str
    gold: int
    sponsored: bool = False
    """The guild pays or receives it instead of the fighter."""


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Result
    points: int
    must_rest: bool
    """On an arena night, whether the fighter may have no more ranked fights."""


def are_near_in_rank(rules: Ruleset, rank_points: int, other_rank_points: int) -> bool:
    return abs(rules.rank(rank_points) - rules.rank(other_rank_points)) <= rules.limits.rank_gap


def require_near_ranks(rules: Ruleset, rank_points: int, other_rank_points: int) -> None:
    if not are_near_in_rank(rules, rank_points, other_rank_points):
        raise Refusal(
            f"{rules.rank_name(rank_points)} and {rules.rank_name(other_rank_points)} are more than "
            f"{rules.limits.rank_gap} ranks apart, too far for a ranked fight. "
            "You can still meet with /arena spar, levelled if you like."
        )


def bonus_points(rules: Ruleset, hp_left: int, ranks_above_loser: int) -> int:
    points = ceil(hp_left / rules.points.hit_points_per_point)
    if ranks_above_loser >= rules.limits.rank_gap:
        points = ceil(points / 2)
    elif -ranks_above_loser >= rules.limits.rank_gap:
        points += 1
    return min(points, rules.points.cap)


def fee_of(fight: Fight, rules: Ruleset) -> int:
    """0 in a tournament, which collects its own fees."""
    return rules.economy.entry_fee if fight.ranked and not fight.called_by(CompetitionKind.TOURNAMENT) else 0


def is_early_forfeit(fight: Fight, rules: Ruleset) -> bool:
    forfeited = fight.ending is not None and fight.ending.how is EndingKind.FORFEIT
    return forfeited and fight.round < rules.economy.purse_from_round


def payments(fight: Fight, rules: Ruleset) -> list[Payment]:
    """The fees and prizes so far, in order. Later states only append to the list."""
    if not fight.ranked or not fight.round or fight.called_by(CompetitionKind.TOURNAMENT):
        return []
    fee, ending = fee_of(fight, rules), fight.ending
    paid = [Payment(one.seat, "fee", -fee, _is_sponsored(one)) for one in fight.combatants]
    if ending:
        winners = [one for one in fight.combatants if one.side in ending.sides]
        if not winners or is_early_forfeit(fight, rules):
            paid += [Payment(one.seat, "refund", fee, _is_sponsored(one)) for one in winners or fight.combatants]
        else:
            purse = _purse(fight, rules, ending.how, len(winners))
            for one in winners:
                paid += [Payment(one.seat, "purse", purse), Payment(one.seat, "tithe", -_tithe(one, purse))]
    return [payment for payment in paid if payment.gold]


def _is_sponsored(combatant: Combatant) -> bool:
    return bool(combatant.banner and combatant.banner.pays)


def _purse(fight: Fight, rules: Ruleset, how: EndingKind, winners: int) -> int:
    """For each winner. Odd coins stay with the Arena."""
    if fight.terms.is_group:
        return rules.economy.entry_fee * len(fight.combatants) // winners
    # A draw on rounds splits one purse. Otherwise two friends could pass every round and get one each.
    return rules.economy.purse // winners if how is EndingKind.OUT_OF_ROUNDS else rules.economy.purse


def _tithe(winner: Combatant, purse: int) -> int:
    """The fighter's debt comes first, or a guild could be used to keep winnings from repaying it."""
    if not (winner.banner and winner.banner.pays):
        return 0
    debt = max(-winner.entrant.gold, 0)
    return min(purse * winner.banner.tithe // 100, max(purse - debt, 0))


def outcomes(fight: Fight, rules: Ruleset) -> list[Outcome]:
    """By seat; empty unless the fight was decided."""
    ending = fight.ending
    if not ending or not ending.sides:
        return []
    return [_outcome(fight, rules, ending, combatant) for combatant in fight.combatants]


def _outcome(fight: Fight, rules: Ruleset, ending: Ending, combatant: Combatant) -> Outcome:
    result = Result.LOSS
    if combatant.side in ending.sides:
        result = Result.WIN if len(ending.sides) == 1 else Result.DRAW
    points = 0
    if fight.is_ranked_duel and result is Result.WIN and ending.how is EndingKind.KNOCKOUT:
        loser = fight.combatants[1 - combatant.seat]
        gap = rules.rank(combatant.stats.rank_points) - rules.rank(loser.stats.rank_points)
        points = bonus_points(rules, combatant.hp, gap)
    went_down = result is not Result.WIN and not combatant.standing
    must_rest = went_down and fight.is_ranked_duel and not fight.called_by(CompetitionKind.TOURNAMENT)
    return Outcome(result, points, must_rest)
