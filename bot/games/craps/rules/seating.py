"""Who is at the table, who has the dice, and what happens to idle players."""

from dataclasses import replace

from bot.core.errors import Refusal
from bot.games.craps.rules.betting import take_down_all
from bot.games.craps.rules.rolling import roll
from bot.games.craps.rules.state import MAX_PLAYERS, Change, Ending, Event, Seat, Seating, Staked, Table
from bot.matches.game import Die

LAPSES_TO_LOSE_DICE = 2
LAPSES_TO_BE_AWAY = 3
LAPSES_TO_LEAVE = 10


def sit(table: Table, player: int, name: str) -> Change:
    """For a player who has a seat already, this only resets their count of timeouts."""
    seat = table.seat(player)
    if seat.present:
        return table.with_seat(replace(seat, lapses=0)), []
    if len(table.present) >= MAX_PLAYERS:
        raise Refusal(f"All {MAX_PLAYERS} seats are taken. Wait for one, or open a table in another channel.")
    return table.with_seat(replace(seat, name=name, present=True, in_hand=True, lapses=0)), [Seating(player, "sat")]


def stake_events(before: Seat, after: Seat) -> list[Event]:
    bets = dict(before.wagers + after.wagers)
    return [Staked(after.player, bet, after.on(bet)) for bet in bets if before.on(bet) != after.on(bet)]


def leave(table: Table, leavers: list[Seat], dice: Die, *, idle: bool = False) -> Change:
    """Their contract bets stay on the table. If nobody is left, the house rolls until those are decided."""
    events: list[Event] = []
    for seat in leavers:
        gone = replace(take_down_all(seat), present=False)
        table = table.with_seat(gone)
        events += [*stake_events(seat, gone), Seating(seat.player, "left")]
    if not table.present:
        while table.has_bets:
            table, rolled = roll(table, dice, by_house=True)
            events += rolled
        return replace(table, ending=Ending.ABANDONED if idle else Ending.ALL_LEFT), events
    if not table.seat(table.shooter).present:
        return replace(table, ending=Ending.SHOOTER_IDLE if idle else Ending.SHOOTER_LEFT), events
    return table, events


def lapse(table: Table, dice: Die) -> Change:
    """The table's timer ran out. The house rolls for the shooter, or takes the dice, only if others are waiting."""
    hurried, rolls = others_are_waiting(table), rolls_at_lapse(table)
    for seat in table.present:
        table = table.with_seat(replace(seat, lapses=seat.lapses + 1))
    idlers = [
        seat
        for seat in table.present
        if seat.lapses >= (LAPSES_TO_LOSE_DICE if hurried and seat.player == table.shooter else LAPSES_TO_LEAVE)
    ]
    table, events = leave(table, idlers, dice, idle=True)
    if rolls and table.can_roll and not table.ending:
        table, rolled = roll(table, dice, by_house=True)
        events += rolled
    return table, events


def others_are_waiting(table: Table) -> bool:
    return any(seat.player != table.shooter and seat.lapses < LAPSES_TO_BE_AWAY for seat in table.present)


def rolls_at_lapse(table: Table) -> bool:
    return others_are_waiting(table) and table.can_roll and table.seat(table.shooter).lapses + 1 < LAPSES_TO_LOSE_DICE


def next_hand(table: Table) -> Table | None:
    """What follows a hand that has ended. If it ended early, its point and bets carry over."""
    if table.is_closed:
        return None
    after = [seat.player for seat in table.seats].index(table.shooter) + 1
    in_turn = [seat for seat in table.seats[after:] + table.seats[:after] if seat.present]
    shooter = min(in_turn, key=lambda seat: seat.player == table.shooter or seat.lapses >= LAPSES_TO_BE_AWAY)
    seats = tuple(
        replace(
            seat,
            in_hand=seat.present or bool(seat.wagers),
            hand_net=0,
            lapses=0 if seat is shooter else seat.lapses,
        )
        for seat in table.seats
    )
    return Table(shooter.player, table.odds, seats, table.point, table.house, table.hand + 1, table.step)
