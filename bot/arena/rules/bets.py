"""Bets on a duel. They form a pool, which the winning side's bettors share in proportion to their stakes."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.arena.rules.actions import Bet
from bot.arena.rules.payout import is_early_forfeit
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Fight, Phase
from bot.core.errors import Refusal


class BetReturn(NamedTuple):
    bet: Bet
    gold: int
    """Including the stake."""


@dataclass(frozen=True, slots=True)
class Pool:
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
