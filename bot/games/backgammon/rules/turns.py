"""The flow of a game: each method applies one decision, and plays on until a player has the next one."""

from dataclasses import replace
from itertools import combinations_with_replacement

from bot.games.backgammon.rules.notation import format_play
from bot.games.backgammon.rules.plays import Play, Roll, after, plays
from bot.games.backgammon.rules.position import CHECKERS, OFF, SIDES, START, Position, loss_factor
from bot.games.backgammon.rules.state import (
    Cubed,
    Ending,
    Event,
    Moved,
    Opened,
    Opening,
    Phase,
    Rejected,
    Rolled,
    Scored,
    Table,
    Turn,
)
from bot.matches.game import Die


class TurnRunner:
    """Runs one action, and collects its events."""

    def __init__(self, dice: Die) -> None:
        self._dice = dice
        self.events: list[Event] = []

    def open(self, table: Table) -> Table:
        faces = (0, 0)
        while faces[0] == faces[1]:
            faces = self._throw()
            self.events.append(Opened((table.team(0)[0], table.team(1)[0]), faces))
        terms = table.terms
        table = replace(
            table,
            turn=faces.index(max(faces)),
            position=START,
            last=None,
            cube=1,
            cube_owner=None,
            roll_overs=(0, 1) if terms.roll_over else (),
        )
        if terms.opening is Opening.STARTER_ONLY:
            return self.roll(table)
        return _moving(table, faces, may_reroll=terms.opening is Opening.MAY_REROLL)

    def roll(self, table: Table) -> Table:
        """A roll that leaves no choice is played at once."""
        roll = self._throw()
        self.events.append(Rolled(table.team(table.turn)[0], roll))
        table = _moving(table, roll)
        choices = list(plays(table.position, (max(roll), min(roll))).values())
        if len(choices) > 1:
            return table
        only = choices[0] if choices else ()
        return replace(table, draft=only) if table.turn in table.roll_overs else self.move(table, only)

    def move(self, table: Table, play: Play) -> Table:
        assert table.roll
        forced = len(plays(table.position, table.roll)) <= 1
        self.events.append(Moved(table.decider, table.roll, format_play(table.position, play), forced))
        played = Turn(table.position, table.roll, play)
        table = replace(
            table,
            phase=Phase.ROLLING,
            turn=1 - table.turn,
            position=after(table.position, play).flipped(),
            last=played,
            roll=None,
            draft=(),
            may_reroll=False,
        )
        may_object = table.turn in table.roll_overs
        if table.position.theirs[OFF] == CHECKERS:
            has_hope = may_object and _can_miss(played.position)
            return replace(table, phase=Phase.BEATEN) if has_hope else self.concede(table)
        return table if may_object or table.may_double else self.roll(table)

    def double(self, table: Table) -> Table:
        self.events.append(Cubed(table.decider, "double", 2 * table.cube))
        return replace(table, phase=Phase.DOUBLED)

    def take(self, table: Table, *, beaver: bool = False) -> Table:
        value = table.cube * (4 if beaver else 2)
        self.events.append(Cubed(table.decider, "beaver" if beaver else "take", value))
        return self.roll(replace(table, cube=value, cube_owner=table.deciding))

    def reroll(self, table: Table) -> Table:
        assert table.roll
        self.events.append(Rejected(table.decider, table.roll, "opening"))
        return self.roll(table)

    def roll_over(self, table: Table) -> Table:
        """Reroll one's own dice while moving. Before rolling, take back the opponent's move and reroll theirs."""
        table = replace(table, roll_overs=tuple(side for side in table.roll_overs if side != table.turn))
        if table.roll:
            self.events.append(Rejected(table.decider, table.roll, "own"))
            return self.roll(table)
        assert table.last
        self.events.append(Rejected(table.decider, table.last.roll, "opposing"))
        return self.roll(replace(table, turn=1 - table.turn, position=table.last.position, last=None))

    def concede(self, table: Table) -> Table:
        return self.lose(table, table.turn, Ending.BORNE_OFF, loss_factor(table.position.mine))

    def lose(self, table: Table, side: int, how: Ending, factor: int) -> Table:
        winners = table.team(1 - side)
        self.events.append(Scored(winners, table.team(side)[0], how, table.cube, factor))
        seats = tuple(
            replace(seat, score=seat.score + table.cube * factor) if index in winners else seat
            for index, seat in enumerate(table.seats)
        )
        table = replace(table, seats=seats, roll=None, draft=())
        if table.set_index + 1 < table.terms.sets:
            return self.open(replace(table, set_index=table.set_index + 1))
        return replace(table, phase=Phase.OVER)

    def _throw(self) -> Roll:
        return self._dice(SIDES), self._dice(SIDES)


def _can_miss(position: Position) -> bool:
    """Whether some roll would leave a checker on the board."""
    rolls = combinations_with_replacement(range(SIDES, 0, -1), 2)
    return not all(any(end.mine[OFF] == CHECKERS for end in plays(position, roll)) for roll in rolls)


def _moving(table: Table, roll: Roll, *, may_reroll: bool = False) -> Table:
    return replace(table, phase=Phase.MOVING, roll=(max(roll), min(roll)), draft=(), may_reroll=may_reroll)
