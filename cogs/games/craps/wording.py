"""How chips, payouts and rolls are written, on the board and on the slip."""

from fractions import Fraction

from bot.games.craps.rules.bets import COMMISSION, CRAPS, Bet, BetType, commission_rate, edge, prices
from bot.games.craps.rules.game import is_off
from bot.games.craps.rules.state import Rolled, Seat, Table
from cogs.core.controls import Option
from cogs.core.text import keycaps

OTHER_STAKE = "other"

_STAKES = (5, 10, 25, 30, 50, 60, 100, 250)


def gain(chips: int) -> str:
    return f"{chips:+,}".replace("-", "−") if chips else "±0"


def percent(share: Fraction) -> str:
    return f"{float(share):.2%}" if share else "0%"


def pays(bet: Bet) -> str:
    ratios = " or ".join(f"{price.numerator}:{price.denominator}" for price in prices(bet))
    return ratios + (f", {float(COMMISSION):.0%} fee" if commission_rate(bet) else "")


def terms(bet: Bet) -> str:
    return f"{pays(bet)} · edge {percent(edge(bet))}"


def situation(table: Table) -> str:
    return f"Point is {table.point}" if table.point else "Come-out roll"


def line_bets(table: Table) -> list[Bet]:
    """The two line bets that can be made now."""
    return [
        Bet(sort) for sort in ((BetType.COME, BetType.DONT_COME) if table.point else (BetType.PASS, BetType.DONT_PASS))
    ]


def wagers(table: Table, seat: Seat) -> list[str]:
    """Odds are listed with their line bet, and no entry breaks across lines."""
    entries = []
    for bet, stake in seat.wagers:
        if not bet.is_odds:
            odds = seat.on(bet.odds) if bet.is_line and bet.number else 0
            off = " (off)" if is_off(bet.odds if odds else bet, table.point) else ""
            entries.append(f"{bet.name}: {stake:,}" + (f" + {odds:,} odds" if odds else "") + off)
    return [unbroken(entry) for entry in entries]


def unbroken(text: str) -> str:
    return text.replace(" ", "\xa0")


def roll_text(rolled: Rolled) -> str:
    total = sum(rolled.faces)
    if rolled.point:
        verdict = {7: "Seven out.", rolled.point: "The point is made: Pass wins!"}.get(total, "")
    elif total in CRAPS:
        verdict = "Craps: Pass loses."
    else:
        verdict = "A natural: Pass wins!" if total in (7, 11) else "That is the point."
    return " ".join(filter(None, [keycaps(rolled.faces), f"**{total}**", verdict]))


def stake_options(seat: Seat | None = None) -> list[Option]:
    """With a seat, they include its stake and, if the player cannot pay that, all their chips."""
    own = [seat.stake, min(seat.stake, seat.chips) if seat.chips else seat.stake] if seat else []
    options = [
        Option(str(stake), f"Stake {stake:,}", chosen=bool(seat and stake == seat.stake))
        for stake in sorted({*_STAKES, *own})
    ]
    return [*options, Option(OTHER_STAKE, "Another amount…")]
