"""A player's private slip, with every bet, and the card of payouts."""

from itertools import groupby

from bot.games.craps.rules.bets import LAYOUT, Bet, BetType, cost, edge_with_odds, next_exact_stake
from bot.games.craps.rules.betting import why_closed
from bot.games.craps.rules.game import CLOSED
from bot.games.craps.rules.state import MAX_BET, Seat, Table
from bot.matches.presenter import Snapshot
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import MAX_CHOICES, Option, address, button, menu
from cogs.core.text import paragraphs
from cogs.games.craps import wording
from cogs.games.craps.cards import SLIP

PICK, TAKE_DOWN, SET_STAKE, PLAY, PAYOUTS = "craps.pick", "craps.down", "craps.amount", "craps.play", "craps.payouts"
EVERYTHING = "all"

_MENUS = {
    "Line, odds, big and hard ways": [
        bet for bet in LAYOUT if bet.line.is_line or bet.sort in (BetType.BIG, BetType.HARD)
    ],
    "Place, buy, place to lose and lay": [
        bet for bet in LAYOUT if bet.sort in (BetType.PLACE, BetType.BUY, BetType.PLACE_TO_LOSE, BetType.LAY)
    ],
    "One roll: field, horn and totals": [
        bet for bet in LAYOUT if bet.sort in (BetType.FIELD, BetType.ANY_CRAPS, BetType.HORN, BetType.TOTAL)
    ],
    "One roll: hops": [bet for bet in LAYOUT if bet.sort is BetType.HOP],
}
_WINS_ON = {
    BetType.PASS: "7 or 11, or its point before a 7",
    BetType.DONT_PASS: "2 or 3, or a 7 before its point",
    BetType.COME: "Pass, from the next roll",
    BetType.DONT_COME: "Don't pass, from the next roll",
    BetType.HARD: "a double, before a 7 or the easy way",
    BetType.FIELD: "3, 4, 9, 10 or 11; double on 2 or 12",
    BetType.ANY_CRAPS: "2, 3 or 12",
    BetType.HORN: "2, 3, 11 or 12",
    BetType.TOTAL: "",
    BetType.HOP: "",
}


def slip_card(match: Snapshot[Table], player: int, notice: str = "") -> Card:
    table, seat = match.view, match.view.seat(player)
    if table.is_closed:
        return Card(CLOSED)
    bets = " · ".join(wording.wagers(table, seat)) or "You have no bets."
    text = paragraphs(notice, f"**{seat.chips:,}** chips in hand\n{bets}")
    # Each menu names the point and the stake that it was drawn for, so it outlives a roll that changes neither.
    bet_menus = [
        [menu(label, address(PICK, match.ref.id, table.point, seat.stake, number), _bet_options(table, seat, bets))]
        for number, (label, bets) in enumerate(_MENUS.items())
    ]
    stakes = [menu("Your stake", address(SET_STAKE, match.ref.id), wording.stake_options(seat))]
    rows = [stakes, *bet_menus, _take_down_menu(match, seat), _buttons(match, seat)]
    return Card(text, f"Your bets · {wording.situation(table)}", Colour.INFO, rows=rows)


def _bet_options(table: Table, seat: Seat, bets: list[Bet]) -> list[Option]:
    open_bets = [bet for bet in bets if not why_closed(table, seat, bet)]
    return [
        Option(bet.key, bet.name, " · ".join(filter(None, [wording.terms(bet), _wins_on(bet)]))) for bet in open_bets
    ]


def _wins_on(bet: Bet) -> str:
    return _WINS_ON.get(bet.sort, f"a 7 before {bet.number}" if bet.is_wrong else f"{bet.number} before a 7")


def _take_down_menu(match: Snapshot[Table], seat: Seat) -> list[Control]:
    removable = [
        Option(bet.key, f"Take down {bet.name}", f"{n:,} staked") for bet, n in seat.wagers if not bet.is_contract
    ]
    options = [Option(EVERYTHING, "Take down all that can come down"), *removable[: MAX_CHOICES - 1]]
    return [menu("Take a bet down", address(TAKE_DOWN, match.ref.id), options)] if removable else []


def _buttons(match: Snapshot[Table], seat: Seat) -> list[Control]:
    table = match.view
    row = [button("Payouts", address(PAYOUTS, match.ref.id))]
    if seat.player == table.shooter and len(table.present) > 1:
        row.append(button("Hand on the dice", address(PLAY, match.ref.id, "hand_on")))
    return row if seat.worth else [*row, button("Rebuy", address(PLAY, match.ref.id, "rebuy"))]


def bet_receipt(seat: Seat, bet: Bet) -> str:
    """It warns when rounding makes the bet worse than its stated edge."""
    stake = seat.on(bet)
    fee, exact = cost(bet, stake) - stake, next_exact_stake(bet, stake)
    heading = f"✅ **{bet.name}**: {stake:,}" + (f", and a fee of {fee:,}" if fee else "")
    rounding = [f"Rounding costs you a little at {stake:,}, but not at {exact:,}."] if exact != stake else []
    return "\n-# ".join([heading, f"Pays {wording.terms(bet)}", *rounding])


def payouts_card(match: Snapshot[Table]) -> Card:
    limit = match.view.odds
    lines = [Bet(BetType.PASS), Bet(BetType.DONT_PASS)]
    backed = [f"**{bet.name}** + odds · edge {wording.percent(edge_with_odds(bet, limit))}" for bet in lines]
    line_bets = [f"**{bet.name}** {wording.terms(bet)}" for bet in LAYOUT if bet.is_line and not bet.number]
    odds = [bet for bet in LAYOUT if bet.sort in (BetType.PASS_ODDS, BetType.DONT_PASS_ODDS)]
    others = [bet for bet in LAYOUT if not bet.line.is_line]
    sections = ["\n".join(_price_lines(list(bets))) for _, bets in groupby(odds + others, _section)]
    notes = (
        f"The edge is the share of all you stake that the house expects to keep; “+ odds” is with the full {limit}. "
        f"A bet is at most {MAX_BET:,}. A first roll of 12 is a push for the Don't bets. Fractions round down."
    )
    text = paragraphs("\n".join(line_bets + backed), *sections)
    return Card(text, "Payouts", Colour.INFO, notes, [[button("Back to your bets", address(SLIP, match.ref.id))]])


def _section(bet: Bet) -> int:
    return next(number for number, bets in enumerate(_MENUS.values()) if bet in bets)


def _price_lines(bets: list[Bet]) -> list[str]:
    """Bets of one sort that pay alike share a line."""
    alike: dict[tuple[BetType, str], list[Bet]] = {}
    for bet in bets:
        alike.setdefault((bet.sort, wording.terms(bet)), []).append(bet)
    return [f"**{_joint_name(group)}** {terms}" for (_, terms), group in alike.items()]


def _joint_name(bets: list[Bet]) -> str:
    first = bets[0]
    if first.sort is BetType.HOP:
        return "Hop, a double" if first.number % 11 == 0 else "Hop, any other"
    if first.sort is BetType.TOTAL or not first.number:
        return ", ".join(bet.name for bet in bets)
    label = ("Don't odds" if first.is_wrong else "Odds") if first.is_odds else Bet(first.sort).name
    return f"{label} {', '.join(str(bet.number) for bet in bets)}"
