"""Backgammon as a game for the match runtime. Nothing in it is secret, so a view is the table itself."""

from dataclasses import replace
from random import Random

from bot.core.errors import Refusal
from bot.core.redaction import is_stand_in
from bot.games.backgammon.rules.computer import choose
from bot.games.backgammon.rules.plays import can_begin, completions, is_complete, plays
from bot.games.backgammon.rules.simple_engine import SimpleEngine, best_play
from bot.games.backgammon.rules.state import (
    Action,
    ActionType,
    Ending,
    Engine,
    Event,
    Lapsed,
    Moved,
    Phase,
    Rejected,
    Rolled,
    Seat,
    Table,
)
from bot.games.backgammon.rules.turns import TurnRunner
from bot.matches.game import COMPUTER, Die, Wait, is_computer

GATHERING_SECONDS = 600
TURN_SECONDS = 180
LONE_TURN_SECONDS = 3600
"""A turn against the computer can be long, since nobody is waiting."""
DAY = 86400
LAPSES_TO_LOSE = 3
MAX_STORY_EVENTS = 8

GAME_OVER = "This game is over. Start another with /backgammon."
_PHASE_HINTS = {
    Phase.ROLLING: "You have not rolled yet. Press Roll on the board.",
    Phase.DOUBLED: "You have been doubled. Take or drop first.",
    Phase.MOVING: "You have rolled, so it is time to move.",
    Phase.BEATEN: "The last checker is off. Use your roll-over, or concede.",
}


class Backgammon:
    def legal(self, state: Table, player: int) -> list[Action]:
        """Drafts are not listed."""
        if player not in self.awaited(state):
            return []
        actions = [Action(decision, player) for decision in decisions(state)]
        if state.roll:
            moves = list(plays(state.position, state.roll).values()) or [()]  # With no legal move, the empty play.
            actions += [Action("move", player, play=play) for play in moves]
        return actions

    def apply(self, state: Table, action: Action, dice: Die) -> tuple[Table, list[Event]]:
        if state.phase is Phase.OVER:
            raise Refusal(GAME_OVER)
        runner = TurnRunner(dice)
        if state.phase is Phase.GATHERING:
            table = _gather(state, action)
            table = runner.open(table) if table.has_begun else table
        else:
            table = _lapse(state, runner) if action.type == "lapse" else _play(state, action, runner)
        return _with_progress(state, table, action, runner.events), runner.events

    def view(self, state: Table, viewer: int | None) -> Table:
        return state

    def step(self, state: Table) -> int:
        return state.step

    def page(self, state: Table) -> int:
        return state.page

    def wait(self, state: Table) -> Wait | None:
        if state.phase is Phase.OVER:
            return None
        turn = LONE_TURN_SECONDS if state.has_computer else TURN_SECONDS
        seconds = turn if state.is_playing else GATHERING_SECONDS
        return Wait(state.terms.days * DAY or seconds, is_turn=state.is_playing)

    def awaited(self, state: Table) -> list[int]:
        return [state.seats[state.decider].player] if state.is_playing else []

    def timeout(self, state: Table) -> Action:
        """A member who has deleted their data resigns each set of a chouette in which they become captain."""
        gone = [player for player in self.awaited(state) if is_stand_in(player)]
        return Action("resign", gone[0]) if gone else Action("lapse")

    def computer(self, view: Table, rng: Random) -> Action:
        return choose(view, SimpleEngine())


def decisions(table: Table) -> list[ActionType]:
    """What the decider may do, other than move or resign."""
    roll_over = table.turn in table.roll_overs
    offered: dict[Phase, dict[ActionType, bool]] = {
        Phase.ROLLING: {"roll": True, "double": table.may_double, "roll_over": roll_over},
        Phase.DOUBLED: {"take": True, "beaver": table.may_beaver, "drop": True},
        Phase.MOVING: {"reroll": table.may_reroll, "roll_over": roll_over and not table.may_reroll},
        Phase.BEATEN: {"roll_over": True, "concede": True},
    }
    return [call for call, is_open in offered.get(table.phase, {}).items() if is_open]


def side_led_by(table: Table, player: int) -> int:
    side = _side_of(table, player)
    captain = table.seats[table.team(side)[0]]
    if captain.player != player:
        raise Refusal(f"Your captain, {captain.name}, decides that. You can suggest a move: pick it or type it.")
    return side


def require_moving(table: Table, player: int) -> None:
    """A teammate passes this check too, since teammates may draft a move."""
    _require_turn(table, player)
    if table.phase is not Phase.MOVING:
        raise Refusal(_PHASE_HINTS[table.phase])


def _side_of(table: Table, player: int) -> int:
    if not table.is_playing:
        raise Refusal(GAME_OVER if table.phase is Phase.OVER else "This game has not started yet.")
    if (side := table.side_of(player)) is None:
        raise Refusal("You are not in this game. Start your own with /backgammon.")
    return side


def _require_turn(table: Table, player: int) -> None:
    if _side_of(table, player) != table.deciding:
        raise Refusal("It is not your turn. I will ping you when it is.")


def _play(table: Table, action: Action, runner: TurnRunner) -> Table:
    if action.type in ("join", "leave", "play_computer"):
        raise Refusal("This game has already started. Open another with /backgammon.")
    if action.type == "resign":
        side = side_led_by(table, action.player)
        return runner.lose(table, side, Ending.RESIGNED, table.resignation_factor(side))
    if action.type == "draft":
        return _draft(table, action)
    _require_turn(table, action.player)
    side_led_by(table, action.player)
    table = _with_lapses(table, 0)
    if action.type == "move" and table.roll:
        if not is_complete(table.position, table.roll, action.play):
            raise Refusal("That is not a whole, legal play of this roll. Pick it again on the board.")
        return runner.move(table, action.play)
    if action.type not in decisions(table):
        raise Refusal(f"You cannot do that now. {_PHASE_HINTS[table.phase]}")
    return _decide(table, action.type, runner)


def _decide(table: Table, call: ActionType, runner: TurnRunner) -> Table:
    match call:
        case "roll":
            return runner.roll(table)
        case "double":
            return runner.double(table)
        case "take" | "beaver":
            return runner.take(table, beaver=call == "beaver")
        case "drop":
            return runner.lose(table, table.deciding, Ending.DROPPED, 1)
        case "reroll":
            return runner.reroll(table)
        case "roll_over":
            return runner.roll_over(table)
    return runner.concede(table)


def _draft(table: Table, action: Action) -> Table:
    """Store a partly picked play, and complete it if the rest is forced."""
    require_moving(table, action.player)
    assert table.roll
    if action.play and not can_begin(table.position, table.roll, action.play):
        raise Refusal("That is not a legal move with this roll. Pick another on the board.")
    ways = list(completions(table.position, table.roll, action.play).values())
    return replace(table, draft=ways[0] if len(ways) == 1 else action.play)


def _lapse(table: Table, runner: TurnRunner) -> Table:
    """Play a timed-out turn for its player: take any double, and use neither the cube nor a roll-over."""
    idler, side = table.decider, table.deciding
    table = _with_lapses(table, table.seats[idler].lapses + 1)
    runner.events.append(Lapsed(idler))
    if table.seats[idler].lapses >= LAPSES_TO_LOSE:
        # If both sides are idle, end with no winner.
        if table.seats[table.team(1 - side)[0]].lapses >= LAPSES_TO_LOSE - 1:
            return replace(table, phase=Phase.OVER, roll=None, draft=())
        return runner.lose(table, side, Ending.LAPSED, table.resignation_factor(side))
    if table.phase in (Phase.DOUBLED, Phase.BEATEN):
        return _decide(table, "take" if table.phase is Phase.DOUBLED else "concede", runner)
    if table.phase is Phase.ROLLING:
        table = runner.roll(table)
        if any(isinstance(event, Moved) for event in runner.events):  # It was forced.
            return table
    assert table.roll
    return runner.move(table, best_play(completions(table.position, table.roll, table.draft)))


def _with_lapses(table: Table, lapses: int) -> Table:
    seats = list(table.seats)
    seats[table.decider] = replace(seats[table.decider], lapses=lapses)
    return replace(table, seats=tuple(seats))


def _with_progress(before: Table, table: Table, action: Action, events: list[Event]) -> Table:
    """Update the story, the step and the page. A draft changes none of them, so it does not reset the timer."""
    if news := [event for event in events if not isinstance(event, Rolled)]:
        table = replace(table, story=(*_unread_events(before.story, action), *news)[-MAX_STORY_EVENTS:])
    if action.engine is Engine.BGSAGE:
        table = replace(table, sage_choices=table.sage_choices + 1)
    elif action.engine is Engine.SIMPLE:
        table = replace(table, stand_in_choices=table.stand_in_choices + 1)
    # A new message is what pings the next player. Someone alone with the computer needs none.
    turns_page = before.is_playing != table.is_playing or table.phase is Phase.OVER
    if before.is_playing and not table.has_computer:
        turns_page |= (before.decider, before.set_index) != (table.decider, table.set_index)
    return replace(
        table,
        step=table.step + 1 if events or turns_page else table.step,
        page=table.page + 1 if turns_page else table.page,
    )


def _unread_events(story: tuple[Event, ...], action: Action) -> tuple[Event, ...]:
    """The events to keep on the board: all of them after the computer's action, or else only a rejected roll."""
    if is_computer(action.player):
        return story
    return tuple(event for event in story[-1:] if isinstance(event, Rejected) and event.what != "opposing")


def _gather(table: Table, action: Action) -> Table:
    player, players = action.player, [seat.player for seat in table.seats]
    host = players[0] if players else None
    match action.type:
        case "join" if player in players:
            raise Refusal("You already have a seat.")
        case "join" if players and table.invited not in (None, player):
            raise Refusal("This game is for someone else. Start your own with /backgammon.")
        case "join":
            return replace(table, seats=(*table.seats, Seat(player, action.name)))
        case "play_computer" if player != host:
            raise Refusal("Only whoever opened the table can call the computer. Start your own with /backgammon.")
        case "play_computer" if table.terms.chouette:
            raise Refusal("A chouette is for three members. Leave it out to play the computer.")
        case "play_computer":
            return replace(table, seats=(*table.seats, Seat(COMPUTER, "Computer")))
        case "leave" if player in (host, table.invited):
            return replace(table, phase=Phase.OVER, seats=())
        case "leave" if player in players:
            return replace(table, seats=tuple(seat for seat in table.seats if seat.player != player))
        case "leave":
            raise Refusal("You have no seat at this table.")
        case "lapse":
            return replace(table, phase=Phase.OVER)
    raise Refusal("This game has not started yet.")
