"""Splits the result of a two-player game into luck and mistakes.

The measure is the chance of winning if both played perfectly from then on. It starts even, and only three things move
it: a die (luck), a choice other than the best (a mistake), and leaving. So those add up to the result.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from bot.games.pig.rules.solver import Strategy
from bot.games.pig.rules.state import Event, Left, Rolled, RolledOff, Table, TurnEnd, TurnEnded, points, roll_odds

EVEN = 0.5
NEGLIGIBLE = 1e-9
"""Choices that differ by less are equally good, as far as the solver can tell."""


class Choice(Enum):
    ROLLED = auto()
    HELD = auto()
    LAPSED = auto()


@dataclass(frozen=True)
class Mistake:
    choice: Choice
    seat: int
    turn: int
    """Both players' turns are counted, from 1."""
    score: int
    opponent: int
    turn_total: int
    cost: float
    moment: int
    """Its place in `Review.timeline`."""


@dataclass
class PlayerReview:
    """What one player's dice and choices did to that player's own chance."""

    luck: float = 0
    forfeited: float = 0
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def mistake_cost(self) -> float:
        return sum(mistake.cost for mistake in self.mistakes)


@dataclass(frozen=True)
class Review:
    by_seat: tuple[PlayerReview, PlayerReview]
    timeline: list[tuple[float, float]]
    """The turns played so far, and the first seat's chance: at the start, and after each roll and hold."""

    def chances(self, seat: int) -> list[float]:
        return [1 - chance if seat else chance for _, chance in self.timeline]


def review(table: Table, events: Sequence[Event], strategy: Strategy) -> Review:
    """`table` is the end of the game, and `events` all that led there."""
    seats = {seat.player: number for number, seat in enumerate(table.seats)}
    last_roll_off = [event for event in events if isinstance(event, RolledOff)][-1]
    starter, _ = max(last_roll_off.faces, key=itemgetter(1))
    reviewer = _Reviewer(strategy, seats[starter])
    for event in events:
        match event:
            case Rolled(_, faces):
                reviewer.roll(points(faces))
            case TurnEnded(how=TurnEnd.HELD):
                reviewer.hold(Choice.HELD)
            case TurnEnded(how=TurnEnd.LAPSED):
                reviewer.hold(Choice.LAPSED)
            case Left(player):
                reviewer.leave(seats[player])
    return reviewer.finish()


class _Reviewer:
    """Follows the game, and attributes each change in the chances to its cause."""

    def __init__(self, strategy: Strategy, starter: int) -> None:
        self._strategy = strategy
        self._by_seat = (PlayerReview(), PlayerReview())
        self._scores = [0, 0]
        self._seat, self._turn_total = starter, 0
        self._turn = 1
        self._chance = EVEN
        """Of the player with the dice."""
        self._timeline = [(0, EVEN)]
        """Each chance with its turn."""
        self._record_luck(strategy.win_chance(*self._position))  # Of winning the roll-off.

    def roll(self, gain: int | None) -> None:
        self._record_choice(Choice.ROLLED, self._strategy.prospects(*self._position).roll)
        if gain:
            self._turn_total += gain
            self._record_luck(self._strategy.win_chance(*self._position))
        else:
            self._turn_total = 0
            self._record_luck(self._strategy.prospects(*self._position).hold)
            self._pass_dice()

    def hold(self, choice: Choice) -> None:
        self._record_choice(choice, self._strategy.prospects(*self._position).hold)
        self._record_chance()
        self._scores[self._seat] += self._turn_total
        self._pass_dice()

    def leave(self, seat: int) -> None:
        has_dice = seat == self._seat
        self._by_seat[seat].forfeited = self._chance if has_dice else 1 - self._chance
        self._chance = 0 if has_dice else 1
        self._record_chance()

    def finish(self) -> Review:
        """Spreads each turn's moments evenly over that turn."""
        timeline: list[tuple[float, float]] = []
        for turn, moments in groupby(self._timeline, key=itemgetter(0)):
            chances = [chance for _, chance in moments]
            timeline += [(turn - 1 + place / len(chances), chance) for place, chance in enumerate(chances, 1)]
        return Review(self._by_seat, timeline)

    @property
    def _position(self) -> tuple[int, int, int]:
        return self._scores[self._seat], self._scores[1 - self._seat], self._turn_total

    def _record_choice(self, choice: Choice, chance: float) -> None:
        if (cost := self._chance - chance) > NEGLIGIBLE:
            mistake = Mistake(choice, self._seat, self._turn, *self._position, cost, len(self._timeline) - 1)
            self._by_seat[self._seat].mistakes.append(mistake)
            self._chance = chance

    def _record_luck(self, chance: float) -> None:
        self._by_seat[self._seat].luck += chance - self._chance
        self._chance = chance
        self._record_chance()

    def _pass_dice(self) -> None:
        self._seat, self._turn_total, self._chance = 1 - self._seat, 0, 1 - self._chance
        self._turn += 1

    def _record_chance(self) -> None:
        self._timeline.append((self._turn, 1 - self._chance if self._seat else self._chance))


class RollCount(NamedTuple):
    rolls: int
    busts: int
    expected_busts: float


def roll_counts(table: Table, events: Sequence[Event]) -> list[RollCount]:
    """How the dice treated each seat. Unlike a win chance, this works for any number of players."""

    def of(player: int) -> RollCount:
        gains = [points(event.faces) for event in events if isinstance(event, Rolled) and event.player == player]
        return RollCount(len(gains), gains.count(None), len(gains) * roll_odds(table.dice).bust)

    return [of(seat.player) for seat in table.seats]
