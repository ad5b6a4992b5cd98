"""Moving one player's chips on and off the layout, and why a bet cannot be made."""

from dataclasses import replace
from math import ceil, floor, lcm

from bot.core.errors import Refusal
from bot.games.craps.rules.bets import LAYOUT, Bet, BetType, OddsLimit, cost, prices
from bot.games.craps.rules.state import BUY_IN, MAX_BET, Seat, Table, Wager

BAD_STAKE = f"A stake is a whole number of chips, from 1 to {MAX_BET:,}."

_ORDER = {bet: place for place, bet in enumerate(LAYOUT)}


def validate_stake(stake: int | None) -> int:
    if stake is None or not 1 <= stake <= MAX_BET:
        raise Refusal(BAD_STAKE)
    return stake


def why_closed(table: Table, seat: Seat, bet: Bet) -> str | None:
    """Why this bet cannot be made now, at any stake."""
    if bet.is_line and bet.number:
        return "A line bet gets its number from the dice. To choose a number, place or lay it."
    if bet.sort in (BetType.PASS, BetType.DONT_PASS) and table.point:
        instead = Bet(BetType.DONT_COME if bet.is_wrong else BetType.COME)
        return (
            f"{bet.name} is bet before the come-out roll, and the point is {table.point}. Bet {instead.name} instead."
        )
    if bet.sort in (BetType.COME, BetType.DONT_COME) and not table.point:
        instead = Bet(BetType.DONT_PASS if bet.is_wrong else BetType.PASS)
        return f"{bet.name} needs a point, and this is the come-out roll. Bet {instead.name} instead."
    if bet.is_odds and not seat.on(bet.line):
        return f"Odds go behind a {Bet(bet.line.sort).name} bet whose point is {bet.number}, and you have none."
    return None


def add_bet(table: Table, seat: Seat, bet: Bet, stake: int) -> Seat:
    """Adds to whatever is on the bet already."""
    if reason := why_closed(table, seat, bet):
        raise Refusal(reason)
    held, total = seat.on(bet), seat.on(bet) + stake
    most = _max_odds(table.odds, seat, bet.line) if bet.is_odds else MAX_BET
    if total > most:
        rule = f"With {table.odds} odds, the most on your" if bet.is_odds else "The most on"
        advice = f"There is room for {most - held:,} more." if held < most else "You have that much on it."
        raise Refusal(f"{rule} {bet.name} is {most:,}. {advice}")
    if not _can_win(bet, total):
        raise Refusal(f"{total} on {bet.name} would win less than a chip. Stake {ceil(1 / prices(bet)[0])} or more.")
    raised = _with_stake(seat, bet, total)
    if raised.chips < 0:
        due = seat.chips - raised.chips
        raise _not_enough_chips(seat, f"{bet.name} takes {due:,}" + (" with its fee" if due > stake else ""))
    return raised


def usual_stake(seat: Seat, bet: Bet) -> int:
    """The usual stake, rounded to the nearest amount that pays whole chips: 10 on Place 6 becomes 12."""
    held, unit = seat.on(bet), _unit(bet)
    below = seat.stake - (held + seat.stake) % unit
    near = [stake for stake in (below + unit, below) if abs(stake - seat.stake) < unit]
    possible = [stake for stake in near if 0 < stake <= min(seat.chips, MAX_BET - held)]
    return min(possible, key=lambda stake: abs(stake - seat.stake), default=seat.stake)


def take_full_odds(table: Table, seat: Seat) -> Seat:
    """Put the maximum odds behind each line bet that has a point, in amounts that pay whole chips."""
    lines = [bet for bet, _ in seat.wagers if bet.is_line and bet.number]
    if not lines:
        raise Refusal("Odds go behind a Pass, Come or Don't bet once it has a point, and you have none yet.")
    full = {line.odds: _trimmed(line.odds, _max_odds(table.odds, seat, line)) for line in lines}
    due = {odds: most for odds, most in full.items() if most > seat.on(odds) and _can_win(odds, most)}
    if not due:
        raise Refusal(f"You already have all the odds that pay in full at this table's limit of {table.odds}.")
    after = seat
    for odds, most in due.items():
        stake = _trimmed(odds, min(most, after.on(odds) + after.chips))
        if stake > after.on(odds) and _can_win(odds, stake):
            after = _with_stake(after, odds, stake)
    if after == seat:
        raise Refusal("You have too few chips in hand for odds. Take another bet down, or wait for the roll.")
    return after


def repeat(table: Table, seat: Seat) -> Seat:
    """Tops each bet up to what it was, so that a double tap does not double it."""
    if not seat.again:
        raise Refusal("Repeat puts back the bets that your last win or loss took down, and you have had none yet.")
    closed = {bet: reason for bet, _ in seat.again if (reason := why_closed(table, seat, bet))}
    due = {bet: stake for bet, stake in seat.again if bet not in closed and stake > seat.on(bet)}
    if not due:
        raise Refusal(next(iter(closed.values()), "Your last bets are already up again."))
    after = seat
    for bet, stake in due.items():
        after = _with_stake(after, bet, stake)
    if after.chips < 0:
        raise _not_enough_chips(seat, f"Your last bets take {seat.chips - after.chips:,}")
    return after


def take_down(seat: Seat, bet: Bet | None) -> Seat:
    """With no `bet`, take down every bet that may come down. Commission is refunded."""
    if bet is None:
        if (after := take_down_all(seat)) == seat:
            raise Refusal("You have no bet that can come down. Pass and Come stay once they have a point.")
        return after
    if not seat.on(bet):
        raise Refusal(f"You have nothing on {bet.name}. A roll may have decided or moved it.")
    if bet.is_contract:
        raise Refusal(f"{bet.name} has its point, so it stays until {bet.number} or 7 is rolled.")
    if bet.is_line and bet.number:
        seat = _with_stake(seat, bet.odds, 0)
    return _with_stake(seat, bet, 0)


def take_down_all(seat: Seat) -> Seat:
    kept = tuple(wager for wager in seat.wagers if wager.bet.is_contract)
    return replace(seat, chips=seat.worth - sum(stake for _, stake in kept), wagers=kept)


def rebuy(seat: Seat) -> Seat:
    if seat.worth:
        raise Refusal(f"A rebuy is for someone with nothing left, and you have {seat.worth:,}, counting your bets.")
    return replace(seat, chips=BUY_IN, bought=seat.bought + BUY_IN)


def in_layout_order(stakes: dict[Bet, int]) -> tuple[Wager, ...]:
    """Odds follow their line bet."""
    bets = sorted(stakes, key=lambda bet: (_ORDER[bet.line], bet.is_odds))
    return tuple(Wager(bet, stakes[bet]) for bet in bets if stakes[bet])


def _max_odds(limit: OddsLimit, seat: Seat, line: Bet) -> int:
    return floor(seat.on(line) * limit.allows(line))


def _unit(bet: Bet) -> int:
    """The smallest stake that wins whole chips."""
    return lcm(*(price.denominator for price in prices(bet)))


def _trimmed(bet: Bet, stake: int) -> int:
    """Round down to whole units, unless the stake is less than one unit."""
    unit = _unit(bet)
    return stake - stake % unit if stake >= unit else stake


def _can_win(bet: Bet, stake: int) -> bool:
    return stake * prices(bet)[0] >= 1


def _with_stake(seat: Seat, bet: Bet, stake: int) -> Seat:
    chips = seat.chips + cost(bet, seat.on(bet)) - cost(bet, stake)
    return replace(seat, chips=chips, wagers=in_layout_order(dict(seat.wagers) | {bet: stake}))


def _not_enough_chips(seat: Seat, claim: str) -> Refusal:
    if not seat.worth:
        return Refusal(f"You are out of chips. Rebuy gives you another {BUY_IN:,}.")
    if not seat.chips:
        return Refusal("All your chips are on the table. Take a bet down, or wait for the roll.")
    return Refusal(f"{claim}, and you have {seat.chips:,}. Bet a smaller stake, or take a bet down.")
