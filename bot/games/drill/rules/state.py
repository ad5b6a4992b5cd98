"""The state, actions and events of a drill. They are stored as JSON, so a new field needs a default."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import Discriminator

MAX_PLAYERS = 8

ActionType = Literal["join", "leave", "open_race", "start_race", "start_solo", "answer", "lapse"]


class Phase(StrEnum):
    GATHERING = "gathering"
    ASKING = "asking"
    PAUSED = "paused"
    """Between the questions of a race, so that a late tap does not land on the next one."""
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Action:
    type: ActionType
    player: int = 0
    name: str = ""
    """Given when joining."""
    best: int = 0
    """The player's personal best, given when joining and when starting alone."""
    question: int = 0
    """The number, from 1, of the question that is answered."""
    place: int = 0
    """The answer's index among that question's choices."""


@dataclass(frozen=True, slots=True)
class Asked:
    faces: tuple[int, int]
    choices: tuple[int, ...]
    type: Literal["asked"] = "asked"


@dataclass(frozen=True, slots=True)
class Answered:
    seat: int
    answer: int
    points: int
    """None are won or lost once the question has closed."""
    type: Literal["answered"] = "answered"


Event = Annotated[Asked | Answered, Discriminator("type")]


@dataclass(frozen=True, slots=True)
class Question:
    faces: tuple[int, int]
    choices: tuple[int, ...]
    answers: tuple[Answered, ...] = ()

    @property
    def product(self) -> int:
        return self.faces[0] * self.faces[1]

    @property
    def won_by(self) -> int | None:
        """A seat."""
        return next((one.seat for one in self.answers if one.points > 0), None)

    def answer_of(self, seat: int) -> Answered | None:
        return next((one for one in self.answers if one.seat == seat), None)


@dataclass(frozen=True, slots=True)
class Seat:
    player: int
    name: str


class Tally(NamedTuple):
    won: int
    lost: int

    @property
    def score(self) -> int:
        return self.won - self.lost


@dataclass(frozen=True, slots=True)
class DrillState:
    salt: str
    """A secret seed for shuffling the choices, so that the match's own seed rolls only the two d12s."""
    solo: bool
    invited: int | None = None
    phase: Phase = Phase.GATHERING
    step: int = 0
    page: int = 0
    seats: tuple[Seat, ...] = ()
    questions: tuple[Question, ...] = ()
    best: int = 0
    """The opener's personal best before this drill; 0 if there is none."""
    called_off: bool = False

    @property
    def players(self) -> list[int]:
        return [seat.player for seat in self.seats]

    def tally(self, seat: int) -> Tally:
        points = [one.points for question in self.questions if (one := question.answer_of(seat))]
        return Tally(points.count(1), points.count(-1))

    @property
    def leaders(self) -> list[int]:
        """The seats with the highest score."""
        scores = [self.tally(seat).score for seat in range(len(self.seats))]
        return [seat for seat, score in enumerate(scores) if score == max(scores)]
