"""The state, actions, events and scoring of Pig. The first three are stored as JSON, so a new field needs a default."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from itertools import product
from typing import Annotated, Literal, NamedTuple

from pydantic import Discriminator, Field, with_config

from bot.matches.game import is_computer

GOAL = 100
MAX_PLAYERS = 8

ActionType = Literal["join", "leave", "start", "play_computer", "roll", "hold", "lapse"]

SIDES = 6
DOUBLE_ONES = 25


class Phase(StrEnum):
    GATHERING = "gathering"
    PLAYING = "playing"
    OVER = "over"


class Level(StrEnum):
    CARELESS = "careless"
    HOLD_AT_20 = "hold_at_20"
    OPTIMAL = "optimal"


class TurnEnd(StrEnum):
    HELD = "held"
    BUST = "bust"
    LAPSED = "lapsed"
    REACHED_GOAL = "reached_goal"


@dataclass(frozen=True, slots=True)
class Action:
    type: ActionType
    player: int = 0
    name: str = ""
    """Given when joining."""


@dataclass(frozen=True, slots=True)
class RolledOff:
    faces: tuple[tuple[int, int], ...]
    """Player and face. Those who tie for the highest roll off again."""
    type: Literal["rolled_off"] = "rolled_off"


@dataclass(frozen=True, slots=True)
class Rolled:
    player: int
    faces: tuple[int, ...]
    type: Literal["rolled"] = "rolled"


@dataclass(frozen=True, slots=True)
class TurnEnded:
    player: int
    rolls: tuple[tuple[int, ...], ...]
    points: int
    """Banked or, on a bust, lost."""
    how: TurnEnd
    type: Literal["turn_ended"] = "turn_ended"


@dataclass(frozen=True, slots=True)
class Left:
    player: int
    by_lapse: bool
    type: Literal["left"] = "left"


Event = Annotated[RolledOff | Rolled | TurnEnded | Left, Discriminator("type")]


@dataclass(frozen=True, slots=True)
class Seat:
    player: int
    name: str
    score: int = 0
    lapses: int = 0
    left: bool = False


@with_config(serialize_by_alias=True)
@dataclass(frozen=True, slots=True)
class Table:
    dice: int = 1
    max_players: Annotated[int, Field(alias="most_players")] = MAX_PLAYERS
    invited: int | None = None
    phase: Phase = Phase.GATHERING
    step: int = 0
    page: int = 0
    seats: tuple[Seat, ...] = ()
    turn: int = 0
    """The index in `seats` of whoever has the dice."""
    rolls: tuple[tuple[int, ...], ...] = ()
    turn_total: int = 0
    story: tuple[Event, ...] = ()
    """The events since a member last had the dice, apart from single rolls, for the board to show."""
    winner: int | None = None
    level: Level = Level.HOLD_AT_20
    """The computer's, if it plays."""

    @property
    def current(self) -> Seat:
        return self.seats[self.turn]

    @property
    def players(self) -> list[int]:
        """Those still in the game."""
        return [seat.player for seat in self.seats if not seat.left]

    @property
    def has_computer(self) -> bool:
        return any(is_computer(seat.player) for seat in self.seats)


class RollOdds(NamedTuple):
    bust: float
    gains: tuple[tuple[int, float], ...]
    """Points and their chance, from the fewest points up."""


def points(faces: tuple[int, ...]) -> int | None:
    """What a roll adds to the turn; `None` if it loses the turn."""
    if faces == (1, 1):
        return DOUBLE_ONES
    if 1 in faces:
        return None
    is_double = len(faces) == 2 and faces[0] == faces[1]
    return 2 * sum(faces) if is_double else sum(faces)


@cache
def roll_odds(dice: int) -> RollOdds:
    rolls = [points(faces) for faces in product(range(1, SIDES + 1), repeat=dice)]
    gains = sorted(Counter(filter(None, rolls)).items())
    return RollOdds(rolls.count(None) / len(rolls), tuple((gain, ways / len(rolls)) for gain, ways in gains))
