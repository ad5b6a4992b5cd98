"""Backgammon as a game for the match runtime. Nothing in it is secret, so a view is the table itself."""

from dataclasses import replace
from random import Random

from bot.core.errors import Refusal
from bot.core.redaction import is_stand_in
from bot.games.backgammon.rules.computer import choose
from bot.games.backgammon.rules.plays import can_begin, endings, is_whole, plays
from bot.games.backgammon.rules.seating import gather
from bot.games.backgammon.rules.simple_engine import StandIn, best_of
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
    Table,
)
from bot.games.backgammon.rules.turns import Course
from bot.matches.game import Die, Wait, is_computer

GATHERING_SECONDS = 600
TURN_SECONDS = 180
LONE_TURN_SECONDS = 3600
"""Against the computer nobody is kept waiting, so a game outlasts a fight in the Arena."""
DAY = 86400
LAPSES_TO_LOSE = 3
MAX_STORY_LENGTH = 8

GAME_OVER = "This game is over. Start another with /backgammon."
_DUE = {
    Phase.ROLLING: "You have not rolled yet. Press Roll on the board.",
    Phase.DOUBLED: "You have been doubled. Take or drop first.",
    Phase.MOVING: "You have rolled, so it is time to move.",
    Phase.BEATEN: "The last checker is off. Use your roll-over, or concede.",
}


class Backgammon:
    def legal(self, state: Table, player: int) -> list[Action]:
        """Drafts aside."""
        if player not in self.awaited(state):
            return []
        moves = (list(plays(state.position, state.roll).values()) or [()]) if state.roll else []
        return [Action(call, player) for call in calls(state)] + [Action("move", player, play=play) for play in moves]

    def apply(self, state: Table, action: Action, dice: Die) -> tuple[Table, list[Event]]:
        if state.phase is Phase.OVER:
            raise Refusal(GAME_OVER)
        course = Course(dice)
        if state.phase is Phase.GATHERING:
            table = gather(state, action)
            table = course.open(table) if table.has_begun else table
        else:
            table = _lapse(state, course) if action.type == "lapse" else _play(state, action, course)
        return _recorded(state, table, action, course.events), course.events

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
        """One who left a chouette as a teammate gives up each set that they come to lead."""
        gone = [player for player in self.awaited(state) if is_stand_in(player)]
        return Action("resign", gone[0]) if gone else Action("lapse")

    def computer(self, view: Table, rng: Random) -> Action:
        return choose(view, StandIn())


def calls(table: Table) -> list[ActionType]:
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
    """Teammates pass too, since they may draft."""
    _require_turn(table, player)
    if table.phase is not Phase.MOVING:
        raise Refusal(_DUE[table.phase])


def _side_of(table: Table, player: int) -> int:
    if not table.is_playing:
        raise Refusal(GAME_OVER if table.phase is Phase.OVER else "This game has not started yet.")
    if (side := table.side_of(player)) is None:
        raise Refusal("You are not in this game. Start your own with /backgammon.")
    return side


def _require_turn(table: Table, player: int) -> None:
    if _side_of(table, player) != table.deciding:
        raise Refusal("It is not your turn. I will ping you when it is.")


def _play(table: Table, action: Action, course: Course) -> Table:
    if action.type in ("join", "leave", "play_computer"):
        raise Refusal("This game has already started. Open another with /backgammon.")
    if action.type == "resign":
        side = side_led_by(table, action.player)
        return course.lose(table, side, Ending.RESIGNED, table.resignation_factor(side))
    if action.type == "draft":
        return _draft(table, action)
    _require_turn(table, action.player)
    side_led_by(table, action.player)
    table = _with_lapses(table, 0)
    if action.type == "move" and table.roll:
        if not is_whole(table.position, table.roll, action.play):
            raise Refusal("That is not a whole, legal play of this roll. Pick it again on the board.")
        return course.move(table, action.play)
    if action.type not in calls(table):
        raise Refusal(f"You cannot do that now. {_DUE[table.phase]}")
    return _call(table, action.type, course)


def _call(table: Table, call: ActionType, course: Course) -> Table:
    match call:
        case "roll":
            return course.roll(table)
        case "double":
            return course.double(table)
        case "take" | "beaver":
            return course.take(table, beaver=call == "beaver")
        case "drop":
            return course.lose(table, table.deciding, Ending.DROPPED, 1)
        case "reroll":
            return course.reroll(table)
        case "roll_over":
            return course.roll_over(table)
    return course.concede(table)


def _draft(table: Table, action: Action) -> Table:
    """What is forced from there on is filled in."""
    require_moving(table, action.player)
    assert table.roll
    if action.play and not can_begin(table.position, table.roll, action.play):
        raise Refusal("That is not a legal move with this roll. Pick another on the board.")
    ways = list(endings(table.position, table.roll, action.play).values())
    return replace(table, draft=ways[0] if len(ways) == 1 else action.play)


def _lapse(table: Table, course: Course) -> Table:
    """The turn is played for the idler, who takes a double and uses neither the cube nor a roll-over."""
    idler, side = table.decider, table.deciding
    table = _with_lapses(table, table.seats[idler].lapses + 1)
    course.events.append(Lapsed(idler))
    if table.seats[idler].lapses >= LAPSES_TO_LOSE:
        # Nobody should win by having been idle one turn later.
        if table.seats[table.team(1 - side)[0]].lapses >= LAPSES_TO_LOSE - 1:
            return replace(table, phase=Phase.OVER, roll=None, draft=())
        return course.lose(table, side, Ending.LAPSED, table.resignation_factor(side))
    if table.phase in (Phase.DOUBLED, Phase.BEATEN):
        return _call(table, "take" if table.phase is Phase.DOUBLED else "concede", course)
    if table.phase is Phase.ROLLING:
        table = course.roll(table)
        if any(isinstance(event, Moved) for event in course.events):  # It was forced.
            return table
    assert table.roll
    return course.move(table, best_of(endings(table.position, table.roll, table.draft)))


def _with_lapses(table: Table, lapses: int) -> Table:
    seats = list(table.seats)
    seats[table.decider] = replace(seats[table.decider], lapses=lapses)
    return replace(table, seats=tuple(seats))


def _recorded(before: Table, table: Table, action: Action, events: list[Event]) -> Table:
    """Brings the story, the step and the page up to date. A draft changes none of them, so it gains no time."""
    if news := [event for event in events if not isinstance(event, Rolled)]:
        table = replace(table, story=(*_unseen(before.story, action), *news)[-MAX_STORY_LENGTH:])
    # A new message is what pings the next player. Someone alone with the computer needs none.
    turns_page = before.is_playing != table.is_playing or table.phase is Phase.OVER
    if before.is_playing and not table.has_computer:
        turns_page |= (before.decider, before.set_index) != (table.decider, table.set_index)
    return replace(
        table,
        step=table.step + bool(events or turns_page),
        page=table.page + turns_page,
        sage_choices=table.sage_choices + (action.engine is Engine.SAGE),
        stand_in_choices=table.stand_in_choices + (action.engine is Engine.STAND_IN),
    )


def _unseen(story: tuple[Event, ...], action: Action) -> tuple[Event, ...]:
    """What the next member to choose has yet to read: all of it after the computer, or else a roll thrown away."""
    if is_computer(action.player):
        return story
    return tuple(event for event in story[-1:] if isinstance(event, Rejected) and event.what != "opposing")
