"""One roll of the dice, and all that it settles."""

from collections import Counter
from dataclasses import replace

from bot.games.craps.rules.bets import POINTS, SIDES, Bet, BetType
from bot.games.craps.rules.betting import in_layout_order
from bot.games.craps.rules.payouts import cost, moved, payout
from bot.games.craps.rules.state import Change, Decided, Ending, Rolled, Seat, Table
from bot.matches.game import Die

_OFF_FOR_COME_OUT = {BetType.PLACE, BetType.BUY, BetType.HARD, BetType.COME_ODDS}
_STAY_UP_AFTER_A_WIN = {BetType.PLACE, BetType.BIG, BetType.HARD}


def is_off(bet: Bet, point: int) -> bool:
    """Whether the bet is off for a come-out roll, so that a 7 which wins for Pass does not lose it."""
    return not point and bet.sort in _OFF_FOR_COME_OUT


def roll(table: Table, dice: Die, *, by_house: bool = False) -> Change:
    rolled = Rolled((dice(SIDES), dice(SIDES)), table.point, by_house)
    total = sum(rolled.faces)
    settled = [_settle(seat, rolled) for seat in table.seats]
    decided = tuple(one for _, results in settled for one in results)
    after = replace(
        table,
        seats=tuple(seat for seat, _ in settled),
        point=_next_point(table.point, total),
        house=table.house - sum(one.net for one in decided),
        rolls=(*table.rolls, rolled),
        decided=decided,
        ending=Ending.SEVEN_OUT if table.point and total == 7 else None,
    )
    return after, [rolled, *decided]


def _next_point(point: int, total: int) -> int:
    if point:
        return 0 if total in (7, point) else point
    return total if total in POINTS else 0


def _settle(seat: Seat, rolled: Rolled) -> tuple[Seat, list[Decided]]:
    chips, decided = seat.chips, []
    standing: Counter[Bet] = Counter()
    again: dict[Bet, int] = {}
    for bet, stake in seat.wagers:
        back = payout(bet, stake, rolled.faces)
        if back is not None and is_off(bet, rolled.point):
            back = stake if bet.is_odds else None  # Odds cannot outlast their line bet, so they are handed back.
        if back is None:
            standing[moved(bet, rolled.faces)] += stake
            continue
        decided.append(Decided(seat.player, bet, stake, back - cost(bet, stake)))
        chips += back
        if back and bet.sort in _STAY_UP_AFTER_A_WIN:
            chips -= stake
            standing[bet] += stake
        elif not bet.is_odds:
            afresh = Bet(bet.sort) if bet.is_line else bet
            again[afresh] = max(stake, again.get(afresh, 0))
    after = replace(
        seat,
        chips=chips,
        wagers=in_layout_order(standing),
        again=in_layout_order(again) or seat.again,
        hand_net=seat.hand_net + sum(one.net for one in decided),
    )
    return after, decided
