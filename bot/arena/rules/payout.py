"""What a fight costs and pays: fees, purses, bonus points, and the pool of bets."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil
from typing import NamedTuple

from bot.arena.rules.actions import Bet
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Combatant, CompetitionKind, Ending, EndingKind, Fight, Phase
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
    paid = [Payment(one.seat, "fee", -fee, one.guild_pays) for one in fight.combatants]
    if ending:
        winners = [one for one in fight.combatants if one.side in ending.sides]
        if not winners or is_early_forfeit(fight, rules):
            paid += [Payment(one.seat, "refund", fee, one.guild_pays) for one in winners or fight.combatants]
        else:
            purse = _purse(fight, rules, ending.how, len(winners))
            for one in winners:
                paid += [Payment(one.seat, "purse", purse), Payment(one.seat, "tithe", -_tithe(one, purse))]
    return [payment for payment in paid if payment.gold]


def _purse(fight: Fight, rules: Ruleset, how: EndingKind, winners: int) -> int:
    """What each winner gets. Odd coins stay with the Arena."""
    if fight.terms.is_group:
        return rules.economy.entry_fee * len(fight.combatants) // winners
    # A draw on rounds splits one purse. Otherwise two friends could pass every round and get one each.
    return rules.economy.purse // winners if how is EndingKind.OUT_OF_ROUNDS else rules.economy.purse


def _tithe(winner: Combatant, purse: int) -> int:
    """The fighter's debt comes first, or a guild could be used to keep winnings from repaying it."""
    if not (winner.sponsorship and winner.sponsorship.pays):
        return 0
    debt = max(-winner.entrant.gold, 0)
    return min(purse * winner.sponsorship.tithe // 100, max(purse - debt, 0))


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


class BetReturn(NamedTuple):
    bet: Bet
    gold: int
    """Including the stake."""


@dataclass(frozen=True, slots=True)
class Pool:
    """The bets on a duel. The winning side's bettors share them in proportion to their stakes."""

    bets: tuple[Bet, ...] = ()
    returns: tuple[BetReturn, ...] = ()
    """One for each bet, once the fight is over. Any remainder goes to the Arena."""
    void: bool = False
    """Whether all stakes are refunded."""

    @property
    def total(self) -> int:
        return sum(bet.gold for bet in self.bets)

    def on(self, side: int) -> int:
        return sum(bet.gold for bet in self.bets if bet.side == side)

    def would_return(self, side: int, gold: int) -> int:
        """What a new bet would pay if it won and nobody else bet."""
        return (self.total + gold) * gold // (self.on(side) + gold)


NO_BETS = Pool()


def require_may_bet(fight: Fight, player: int, side: int) -> None:
    if not fight.takes_bets:
        too_late = fight.is_ranked_duel and fight.phase is not Phase.CHALLENGE
        raise Refusal("Bets on this fight are closed." if too_late else "Only an announced, ranked duel takes bets.")
    if all(one.side != side for one in fight.combatants):
        raise Refusal("There is no such fighter in this fight.")
    if (own := fight.seated(player)) and own.side != side:
        raise Refusal("You can back only your own side.")
    if earlier := next((bet for bet in fight.bets if bet.player == player), None):
        backed = fight.combatants[earlier.side].stats.name
        raise Refusal(f"You have {earlier.gold} gp on {backed}, and it is one bet a fight.")


def place_bet(fight: Fight, bet: Bet) -> None:
    require_may_bet(fight, bet.player, bet.side)
    if bet.gold < 1:
        raise Refusal("A bet is at least 1 gp.")
    fight.bets += (bet,)


def pool_of(fight: Fight, rules: Ruleset) -> Pool:
    if not fight.bets:
        return NO_BETS
    pool, ending = Pool(fight.bets), fight.ending
    if not ending:
        return pool
    one_sided = len({bet.side for bet in pool.bets}) == 1
    if one_sided or not ending.sides or is_early_forfeit(fight, rules):
        return Pool(pool.bets, tuple(BetReturn(bet, bet.gold) for bet in pool.bets), void=True)
    returns = []
    for bet in pool.bets:
        won = pool.total * bet.gold // pool.on(bet.side) if bet.side in ending.sides else 0
        returns.append(BetReturn(bet, won // len(ending.sides)))  # In a draw, each bet gets half.
    return Pool(pool.bets, tuple(returns))
