"""The state, actions and events of a wheel. They are stored as JSON, so a new field needs a default."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

ActionType = Literal["repost", "pledge", "withdraw", "strike", "volunteer", "step_down", "spin", "call_off", "lapse"]


class Ending(StrEnum):
    SPUN = "spun"
    CALLED_OFF = "called_off"
    LAPSED = "lapsed"


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    name: str


@dataclass(frozen=True, slots=True)
class Action:
    type: ActionType
    member: Member = Member(0, "")
    moderates: bool = False
    """A moderator may do all that the organiser may."""
    forfeit: int = 0
    """An index, for a pledge."""
    amount: int = 0
    """It replaces the member's pledge on that forfeit, and 0 withdraws it."""
    target: int = 0
    """The member whose pledges are struck."""


@dataclass(frozen=True, slots=True)
class Pledge:
    member: Member
    forfeit: int
    amount: int


@dataclass(frozen=True, slots=True)
class Owed:
    name: str
    amount: int


@dataclass(frozen=True, slots=True)
class Spun:
    forfeits: tuple[str, ...]
    face: int
    """Of a die with one side for each forfeit."""
    owed: tuple[Owed, ...]
    type: Literal["spun"] = "spun"


@dataclass(frozen=True, slots=True)
class WheelState:
    organiser: Member
    forfeits: tuple[str, ...]
    """Fixed from the start, since they set the size of the sealed die."""
    minimum: int
    days: int
    title: str = ""
    unit: str = ""
    invited: int | None = None
    """The only member who may volunteer."""
    volunteer: Member | None = None
    pledges: tuple[Pledge, ...] = ()
    page: int = 0
    calling_page: int | None = None
    """The board that told the volunteer that the minimum is reached."""
    ending: Ending | None = None
    came_up: int | None = None

    @property
    def total(self) -> int:
        return sum(pledge.amount for pledge in self.pledges)

    @property
    def can_spin(self) -> bool:
        return self.ending is None and self.volunteer is not None and self.total >= self.minimum

    def on(self, forfeit: int) -> list[Pledge]:
        """Largest first."""
        return sorted((one for one in self.pledges if one.forfeit == forfeit), key=lambda one: -one.amount)

    def by(self, member_id: int) -> list[Pledge]:
        return sorted((one for one in self.pledges if one.member.id == member_id), key=lambda one: one.forfeit)

    def is_run_by(self, member_id: int, *, moderates: bool) -> bool:
        return moderates or member_id == self.organiser.id
