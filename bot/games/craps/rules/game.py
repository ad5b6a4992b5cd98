"""One shooter's hand as a game for the match runtime. Nothing in it is secret, so a view is the table itself."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from bot.core.errors import Refusal
from bot.games.craps.rules import betting, seating
from bot.games.craps.rules.bets import LAYOUT
from bot.games.craps.rules.rolling import roll
from bot.games.craps.rules.state import Action, Change, Ending, Seat, Seating, Table
from bot.matches.game import Die, Wait

ROLL_SECONDS = 60
CLOSED = "This table has closed. Open another with /craps."
NO_SEAT = "You have no seat at this table. Any bet takes one."


class Craps:
    def legal(self, state: Table, player: int) -> list[Action]:
        """Bets are at the player's usual stake."""
        seat = state.seat(player)
        if state.ending or not seat.present:
            return []
        chip_moves = [Action("odds", player), Action("repeat", player), Action("rebuy", player)]
        chip_moves += [Action("bet", player, bet=bet) for bet in LAYOUT]
        chip_moves += [Action("take_down", player, bet=bet) for bet, _ in seat.wagers]
        plays = []
        for action in chip_moves:
            with suppress(Refusal):
                _move_chips(state, seat, action)
                plays.append(action)
        dice_moves = [Action("roll", player), Action("hand_on", player)]
        return plays + [action for action in dice_moves if not _why_not(state, action)]

    def apply(self, state: Table, action: Action, dice: Die) -> Change:
        if state.ending:
            raise Refusal(CLOSED if state.is_closed else "This hand is over. Play on at the newest board.")
        if action.point not in (None, state.point):
            now = f"the point is now {state.point}" if state.point else "this is now a come-out roll"
            raise Refusal(f"The dice have moved on: {now}. Nothing was changed, so choose again.")
        table, events = _play(state, action, dice)
        # Bets and seats leave the step alone, so that no player outdates another's buttons.
        if action.type in ("roll", "lapse") or table.ending:
            table = replace(table, step=table.step + 1)
        return table, events

    def view(self, state: Table, viewer: int | None) -> Table:
        return state

    def step(self, state: Table) -> int:
        return state.step

    def page(self, state: Table) -> int:
        """A hand is one message, which is edited into its result. Only closing the table posts another."""
        return int(state.is_closed)

    def wait(self, state: Table) -> Wait | None:
        return None if state.ending else Wait(ROLL_SECONDS, is_turn=True)

    def awaited(self, state: Table) -> list[int]:
        return [] if state.ending else [state.shooter]

    def timeout(self, state: Table) -> Action:
        return Action("lapse")

    def computer(self, view: Table, rng: Random) -> Action:
        raise NotImplementedError("The computer is the house, and takes no seat.")


def _play(table: Table, action: Action, dice: Die) -> Change:
    if action.type == "lapse":
        return seating.lapse(table, dice)
    if action.type == "leave":
        if not table.seat(action.player).present:
            raise Refusal(NO_SEAT)
        return seating.leave(table, [table.seat(action.player)], dice)
    if action.type in ("roll", "hand_on") and (reason := _why_not(table, action)):
        raise Refusal(reason)
    table, events = seating.sit(table, action.player, action.name)
    if action.type == "roll":
        return roll(table, dice)
    if action.type == "hand_on":
        return replace(table, ending=Ending.HANDED_ON), events
    before = table.seat(action.player)
    after = _move_chips(table, before, action)
    events += [Seating(action.player, "rebought")] if action.type == "rebuy" else seating.stake_events(before, after)
    return table.with_seat(after), events


def _why_not(table: Table, action: Action) -> str | None:
    """Why this player cannot roll or pass the dice on, if they cannot."""
    if action.player != table.shooter:
        turn = "I will ping you when they reach you." if table.seat(action.player).present else "Any bet takes a seat."
        return f"{table.seat(table.shooter).name} has the dice. {turn}"
    if action.type == "roll" and not table.can_roll:
        return "There is nothing to roll for yet. Put down a bet, such as Pass."
    if action.type == "hand_on" and len(table.present) == 1:
        return "Nobody else is here to take the dice."
    return None


def _move_chips(table: Table, seat: Seat, action: Action) -> Seat:
    match action.type:
        case "stake":
            return replace(seat, stake=betting.validate_stake(action.stake))
        case "bet" if action.bet:
            is_usual = action.stake is None
            stake = betting.usual_stake(seat, action.bet) if is_usual else betting.validate_stake(action.stake)
            return betting.add_bet(table, seat, action.bet, stake)
        case "odds":
            return betting.take_full_odds(table, seat)
        case "repeat":
            return betting.repeat(table, seat)
        case "take_down":
            return betting.take_down(seat, action.bet)
        case "rebuy":
            return betting.rebuy(seat)
    return seat
