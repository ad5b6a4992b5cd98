"""All the gold that a fight has moved so far, account by account. Its bets are held under the match's own id."""

from collections import Counter

from bot.arena.ledger.repo import ARENA, Flow
from bot.arena.rules.bets import pool_of
from bot.arena.rules.payout import payments
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Fight
from bot.matches.repo import MatchRef

ROLEPLAY = "roleplay"
"""The one reason for which a fight pays outside its own rules."""


def flows(match: MatchRef, rules: Ruleset, fight: Fight) -> Counter[Flow]:
    moved: Counter[Flow] = Counter()
    for seat, reason, gold, sponsored in payments(fight, rules):
        combatant = fight.combatants[seat]
        guild = combatant.banner.guild_id if combatant.banner else ARENA
        own = guild if sponsored else combatant.entrant.fighter_id
        other = guild if reason == "tithe" else ARENA
        assert own
        moved[Flow(other, own, reason) if gold > 0 else Flow(own, other, reason)] += abs(gold)
    pool = pool_of(fight, rules)
    for bet in pool.bets:
        moved[Flow(bet.fighter_id, match.id, "stake")] += bet.gold
    for bet, gold in pool.returns:
        moved[Flow(match.id, bet.fighter_id, "stake_returned" if pool.void else "winnings")] += gold
    if pool.returns:
        moved[Flow(match.id, ARENA, "odd_coins")] += pool.total - sum(each.gold for each in pool.returns)
    return +moved
