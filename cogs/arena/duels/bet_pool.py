"""The bets on a fight, as its boards show them."""

from bot.arena.rules.view import FightView
from bot.matches.presenter import Snapshot
from cogs.core.cards import Control
from cogs.core.controls import address, button
from cogs.core.text import at_most, mention, plain, signed

OPEN_SLIP = "bet.slip"
BETTORS_NAMED = 8


def bet_buttons(match: Snapshot[FightView]) -> list[Control]:
    figures = match.view.figures if match.view.takes_bets else ()
    return [button(f"Bet on {one.stats.name}", address(OPEN_SLIP, match.ref.id, one.side)) for one in figures]


def odds(view: FightView) -> str:
    pool = view.pool
    if not pool.bets:
        return ""
    lines = [f"💰 **{pool.total} gp** in the pool"]
    for figure in view.figures:
        staked = pool.on(figure.side)
        # Rounded down, as winnings are.
        backing = f"{staked} gp, pays ×{pool.total * 100 // staked / 100:g}" if staked else "no bets"
        lines.append(f"{plain(figure.stats.name)}: {backing}")
    return "\n".join(lines)


def winnings(view: FightView) -> str:
    pool = view.pool
    if not pool.bets:
        return ""
    if pool.void:
        return f"💰 The stakes, {pool.total} gp, are returned."
    gains = sorted(((gold - bet.gold, bet.player) for bet, gold in pool.returns), reverse=True)
    named = at_most(BETTORS_NAMED, [f"{mention(player)} {signed(gain)}" for gain, player in gains])
    return f"💰 **{pool.total} gp** was bet\n-# {' · '.join(named)}"
