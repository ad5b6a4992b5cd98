"""The state, actions and events of a game of backgammon. They are stored as JSON, so a new field needs a default.

A side is 0 for white or 1 for red. Events name seats, by their index, so that an export holds no Discord id.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Discriminator, Field, with_config

from bot.games.backgammon.rules.position import OFF, START, Play, Position, Roll, loss_factor
from bot.matches.game import is_computer

MAX_CUBE = 64
CHOUETTE_SEATS = 3

ActionType = Literal[
    "join",
    "leave",
    "play_computer",
    "roll",
    "double",
    "take",
    "drop",
    "beaver",
    "draft",
    "move",
    "reroll",
    "roll_over",
    "concede",
    "resign",
    "lapse",
]


class Phase(StrEnum):
    GATHERING = "gathering"
    ROLLING = "rolling"
    """Only while there is another choice: the cube, or a roll-over."""
    DOUBLED = "doubled"
    MOVING = "moving"
    BEATEN = "beaten"
    """The other side is off, but the loser still has a roll-over."""
    OVER = "over"


class Opening(StrEnum):
    STANDARD = "standard"
    STARTER_ONLY = "starter_only"
    MAY_REROLL = "may_reroll"


class Engine(StrEnum):
    BGSAGE = "bgsage"
    SIMPLE = "stand_in"


class Ending(StrEnum):
    BORNE_OFF = "borne_off"
    DROPPED = "dropped"
    RESIGNED = "resigned"
    LAPSED = "lapsed"


@dataclass(frozen=True, slots=True)
class Action:
    type: ActionType
    player: int = 0
    name: str = ""
    """Given when joining."""
    play: Play = ()
    """From the start of the turn, so that a repeated click adds nothing."""
    engine: Engine | None = None
    """What chose it, for the computer."""


@dataclass(frozen=True, slots=True)
class Opened:
    seats: tuple[int, int]
    faces: tuple[int, int]
    type: Literal["opened"] = "opened"


@dataclass(frozen=True, slots=True)
class Rolled:
    seat: int
    faces: Roll
    type: Literal["rolled"] = "rolled"


@dataclass(frozen=True, slots=True)
class Moved:
    seat: int
    roll: Roll
    play: str
    """In the mover's point numbers. Empty if nothing could move."""
    forced: bool
    type: Literal["moved"] = "moved"


@dataclass(frozen=True, slots=True)
class Cubed:
    seat: int
    call: Literal["double", "take", "beaver"]
    value: int
    type: Literal["cubed"] = "cubed"


@dataclass(frozen=True, slots=True)
class Rejected:
    seat: int
    roll: Roll
    what: Literal["opening", "own", "opposing"]
    """The last two cost the roll-over."""
    type: Literal["rejected"] = "rejected"


@dataclass(frozen=True, slots=True)
class Lapsed:
    seat: int
    type: Literal["lapsed"] = "lapsed"


@dataclass(frozen=True, slots=True)
class Scored:
    winners: tuple[int, ...]
    loser: int
    how: Ending
    cube: int
    factor: int
    type: Literal["scored"] = "scored"


Event = Annotated[Opened | Rolled | Moved | Cubed | Rejected | Lapsed | Scored, Discriminator("type")]


@dataclass(frozen=True, slots=True)
class Terms:
    roll_over: bool = False
    beaver: bool = False
    opening: Opening = Opening.STANDARD
    chouette: bool = False
    days: int = 0
    """For each decision in slow play."""

    @property
    def seats(self) -> int:
        return CHOUETTE_SEATS if self.chouette else 2

    @property
    def sets(self) -> int:
        return CHOUETTE_SEATS if self.chouette else 1


@dataclass(frozen=True, slots=True)
class Seat:
    player: int
    name: str
    score: int = 0
    lapses: int = 0


@dataclass(frozen=True, slots=True)
class Turn:
    """A turn that has been played, as its mover saw it."""

    position: Position
    roll: Roll
    play: Play


@with_config(serialize_by_alias=True)
@dataclass(frozen=True, slots=True)
class Table:
    terms: Terms = Terms()
    invited: int | None = None
    phase: Phase = Phase.GATHERING
    step: int = 0
    page: int = 0
    seats: tuple[Seat, ...] = ()
    set_index: int = 0
    turn: int = 0
    """The side on roll, from which `position` is seen."""
    position: Position = START
    roll: Roll | None = None
    draft: Play = ()
    """Picked, but not yet confirmed, and so not yet in `position`."""
    last: Turn | None = None
    """The other side's, just before this one."""
    cube: int = 1
    cube_owner: int | None = None
    roll_overs: tuple[int, ...] = ()
    """The sides that still have theirs."""
    may_reroll: bool = False
    """Whether the opening roll may be rerolled, without using the roll-over."""
    story: tuple[Event, ...] = ()
    """The events since a member last acted, apart from rolls, for the board to show."""
    bgsage_choices: Annotated[int, Field(alias="sage_choices")] = 0
    stand_in_choices: int = 0
    """How many of the computer's actions bgsage chose, and how many the simple engine."""

    def team(self, side: int) -> tuple[int, ...]:
        """Its seats, captain first. In a chouette, white is the box."""
        order = [(self.set_index + ahead) % len(self.seats) for ahead in range(len(self.seats))]
        return tuple(order[1:] if side else order[:1])

    def side_of(self, player: int) -> int | None:
        return next((side for side in (0, 1) for seat in self.team(side) if self.seats[seat].player == player), None)

    @property
    def deciding(self) -> int:
        """The side that the game waits for."""
        return 1 - self.turn if self.phase is Phase.DOUBLED else self.turn

    @property
    def decider(self) -> int:
        """The seat that the game waits for."""
        return self.team(self.deciding)[0]

    @property
    def viewer(self) -> int:
        """The side from which the board is shown."""
        return 0 if self.has_computer else self.deciding

    @property
    def is_playing(self) -> bool:
        return self.phase not in (Phase.GATHERING, Phase.OVER)

    @property
    def has_begun(self) -> bool:
        return len(self.seats) == self.terms.seats

    @property
    def has_computer(self) -> bool:
        return any(is_computer(seat.player) for seat in self.seats)

    @property
    def may_double(self) -> bool:
        return self.cube_owner in (None, self.turn) and self.cube < MAX_CUBE

    @property
    def may_beaver(self) -> bool:
        return self.terms.beaver and 4 * self.cube <= MAX_CUBE

    @property
    def has_roll_over(self) -> bool:
        return self.turn in self.roll_overs

    def resignation_factor(self, side: int) -> int:
        """Once the opponent is bearing off, resigning costs any gammon too, unless the side could drop a double."""
        mine, theirs = self.position if side == self.turn else self.position.flipped()
        may_drop = self.phase is Phase.DOUBLED and side == self.deciding
        return loss_factor(mine) if theirs[OFF] and not may_drop else 1
