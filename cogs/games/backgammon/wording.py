"""A game's events and its position in words."""

from bot.games.backgammon.picture import shown_position
from bot.games.backgammon.rules.notation import place_name
from bot.games.backgammon.rules.position import BAR, OFF, Checkers, Roll, pips
from bot.games.backgammon.rules.state import Cubed, Ending, Event, Lapsed, Moved, Opened, Rejected, Scored, Table
from cogs.core.text import bold, counted, listed

DISCS, COLOURS = ("⚪", "🔴"), ("White", "Red")
FACTORS = {1: "a single game", 2: "a gammon", 3: "a backgammon"}

_CUBE_ACTIONS = {
    "double": "doubles to **{}**.",
    "take": "takes at **{}**.",
    "beaver": "beavers to **{}**, and keeps the cube.",
}
_REJECTIONS = {
    "opening": "rerolls the opening {}.",
    "own": "rolls over their own {}.",
    "opposing": "rolls over that {}, so its move is taken back.",
}
_ENDINGS = {Ending.DROPPED: "drops", Ending.RESIGNED: "resigns", Ending.LAPSED: "is away, and forfeits"}


def roll_name(roll: Roll) -> str:
    return f"{roll[0]}-{roll[1]}"


def story(table: Table) -> str:
    return "\n".join(filter(None, (_event_text(table, event) for event in table.story)))


def _event_text(table: Table, event: Event) -> str:
    def name(seat: int) -> str:
        return bold(table.seats[seat].name)

    match event:
        case Opened(seats, faces) if faces[0] != faces[1]:
            return f"-# Opening roll: {name(seats[0])} {faces[0]}, {name(seats[1])} {faces[1]}"
        case Moved(seat, roll, ""):
            return f"{name(seat)} cannot move with {roll_name(roll)}."
        case Moved(seat, roll, play, forced):
            return f"{name(seat)} plays {roll_name(roll)}: `{play}`" + (" (forced)" if forced else "")
        case Cubed(seat, call, value):
            return f"{name(seat)} {_CUBE_ACTIONS[call].format(value)}"
        case Rejected(seat, roll, what):
            return f"🔁 {name(seat)} {_REJECTIONS[what].format(roll_name(roll))}"
        case Lapsed(seat):
            return f"💤 {name(seat)} is out of time."
        case Scored(winners, loser, how, cube, factor):
            cause = f"🏳️ {name(loser)} {_ENDINGS[how]}.\n" if how in _ENDINGS else ""
            verb, each = ("win", " each") if len(winners) > 1 else ("wins", "")
            points = f"**{counted(cube * factor, 'point')}**{each}"
            at_cube = f" with the cube at {cube}" if cube > 1 else ""
            return f"{cause}🏁 {listed(list(map(name, winners)))} {verb} {points}: {FACTORS[factor]}{at_cube}."
    return ""


def places(table: Table, side: int) -> str:
    """Where one side's checkers stand, by the numbers in the picture."""
    checkers = checkers_of(table, side)
    held = [place for place in range(BAR, OFF, -1) if checkers[place]]
    shown = {place if side == table.viewer or place == BAR else BAR - place: checkers[place] for place in held}
    words = [place_name(place) + (f"×{count}" if count > 1 else "") for place, count in shown.items()]
    if checkers[OFF]:
        words.append(f"off×{checkers[OFF]}")
    return ", ".join(words)


def checkers_of(table: Table, side: int) -> Checkers:
    position = shown_position(table)
    return position.mine if side == table.viewer else position.theirs


def alt_text(table: Table) -> str:
    sides = (table.viewer, 1 - table.viewer)
    lines = [f"{COLOURS[side]}, {pips(checkers_of(table, side))} pips: {places(table, side)}." for side in sides]
    return " ".join([f"Backgammon board, numbered for {COLOURS[table.viewer].lower()}.", *lines])
