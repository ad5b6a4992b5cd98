"""The wheel's rules. The step never changes while a wheel is open, so no pledge resets its deadline.

States, actions and events are stored as JSON, so a new field needs a default.
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from bot.core import names
from bot.core.errors import Refusal
from bot.matches.game import Die, Game, Wait

ActionType = Literal["repost", "pledge", "withdraw", "strike", "volunteer", "step_down", "spin", "call_off", "lapse"]

MAX_AMOUNT = 1_000_000
MAX_PLEDGES = 1000
MAX_FORFEITS = 12
MAX_FORFEIT_LENGTH = 80
DAY = 86_400
_WHOLE_NUMBER = r"(\d{1,9}|[1-9]\d{0,2}(?:[, ]\d{3}){1,2})"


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


class Wheel(Game[WheelState, Action, Spun, WheelState]):
    def legal(self, state: WheelState, player: int) -> list[Action]:
        return [Action("spin", state.volunteer)] if state.volunteer and player in self.awaited(state) else []

    def apply(self, state: WheelState, action: Action, dice: Die) -> tuple[WheelState, list[Spun]]:
        require_allowed(state, action)
        match action.type:
            case "repost":
                return replace(state, page=state.page + 1), []
            case "pledge":
                return _pledge(state, Pledge(action.member, action.forfeit, action.amount)), []
            case "withdraw" | "strike":
                member_id = action.target if action.type == "strike" else action.member.id
                return replace(state, pledges=tuple(one for one in state.pledges if one.member.id != member_id)), []
            case "volunteer":
                return replace(state, volunteer=action.member), []
            case "step_down":
                return replace(state, volunteer=None), []
            case "spin":
                face = dice(len(state.forfeits))
                owed = tuple(Owed(pledge.member.name, pledge.amount) for pledge in state.on(face - 1))
                return replace(_end(state, Ending.SPUN), came_up=face - 1), [Spun(state.forfeits, face, owed)]
            case "call_off" | "lapse":
                return _end(state, Ending.LAPSED if action.type == "lapse" else Ending.CALLED_OFF), []

    def view(self, state: WheelState, viewer: int | None) -> WheelState:
        return state

    def step(self, state: WheelState) -> int:
        return 1 if state.ending else 0

    def wait(self, state: WheelState) -> Wait | None:
        return None if state.ending else Wait(state.days * DAY, is_turn=False)

    def awaited(self, state: WheelState) -> list[int]:
        return [state.volunteer.id] if state.volunteer and state.can_spin else []

    def timeout(self, state: WheelState) -> Action:
        return Action("lapse")


def require_allowed(wheel: WheelState, action: Action) -> None:
    """Separate from `apply`, so that a cog can refuse an action before asking to confirm it."""
    member, volunteer = action.member.id, wheel.volunteer
    is_volunteer = volunteer is not None and volunteer.id == member
    in_charge = wheel.is_run_by(member, moderates=action.moderates)
    match action.type:
        case _ if wheel.ending:
            raise Refusal("This wheel has closed. Set up another with /wheel.")
        case "pledge" if not (0 <= action.forfeit < len(wheel.forfeits) and 0 <= action.amount <= MAX_AMOUNT):
            raise Refusal(f"Pledge from 1 to {MAX_AMOUNT:,} on one of the forfeits, or 0 to withdraw.")
        case "volunteer" if volunteer and not is_volunteer:
            raise Refusal(f"{volunteer.name} has already volunteered. You can still pledge.")
        case "volunteer" if wheel.invited not in (None, member):
            raise Refusal("This wheel was set up for someone else to spin. You can still pledge.")
        case "step_down" if not (is_volunteer or in_charge):
            raise Refusal("Only the volunteer, the organiser or a moderator can do that.")
        case "spin" if not is_volunteer:
            raise Refusal("Only the volunteer can spin the wheel.")
        case "spin" if not wheel.can_spin:
            raise Refusal(f"The pledges are {wheel.minimum - wheel.total:,} short of the minimum. Wait for more.")
        case "strike" | "call_off" if not in_charge:
            raise Refusal("Only the organiser or a moderator can do that.")
        case "withdraw" | "strike" if not wheel.by(action.target if action.type == "strike" else member):
            raise Refusal("Those pledges are already gone.")
        case "step_down" if volunteer is None:
            raise Refusal("The volunteer's place is already free.")


def _pledge(wheel: WheelState, pledge: Pledge) -> WheelState:
    if pledge in wheel.pledges:
        return wheel
    others = tuple(one for one in wheel.pledges if (one.member.id, one.forfeit) != (pledge.member.id, pledge.forfeit))
    if not pledge.amount:
        return replace(wheel, pledges=others)
    if len(others) >= MAX_PLEDGES:
        raise Refusal(f"This wheel is full, with {MAX_PLEDGES:,} pledges. Those that it has can still be changed.")
    pledged = replace(wheel, pledges=(*others, pledge))
    # Post a new board to ping the volunteer, but only the first time that the minimum is reached.
    if pledged.can_spin and not wheel.can_spin and wheel.calling_page is None:
        return replace(pledged, page=wheel.page + 1, calling_page=wheel.page + 1)
    return pledged


def _end(wheel: WheelState, ending: Ending) -> WheelState:
    return replace(wheel, ending=ending, page=wheel.page + 1)


def read_forfeits(typed: str) -> tuple[str, ...]:
    """Split at semicolons and line breaks or, if there are none, at commas that are not inside a number."""
    parts = re.split(r"[;\n；]" if re.search(r"[;\n；]", typed.strip()) else r"(?<!\d),|,(?!\d{3}\b)|[，、]", typed)
    forfeits = tuple(names.tidy(part) for part in parts if names.key(part))
    if not 2 <= len(forfeits) <= MAX_FORFEITS:
        raise Refusal(
            f"A wheel needs 2 to {MAX_FORFEITS} forfeits, and I count {len(forfeits)}."
            " Put commas between them, as in: Pie in the face, Sing a song, Ice bucket"
        )
    seen = set()
    for number, forfeit in enumerate(forfeits, 1):
        if len(forfeit) > MAX_FORFEIT_LENGTH:
            raise Refusal(f"Forfeit {number} has {len(forfeit)} characters. Shorten it to {MAX_FORFEIT_LENGTH}.")
        if names.key(forfeit) in seen:
            raise Refusal(f"“{forfeit}” is there twice, which would split its pledges. List it once.")
        seen.add(names.key(forfeit))
    return forfeits


def read_amount(typed: str, unit: str) -> int:
    """As people write one: 20, $20, 1,500, 20.00, or with the wheel's unit."""
    label = rf"\s*(?:{re.escape(_without_signs(unit).strip())})??\s*"
    # "1.500" is refused: it is one and a half to some, and fifteen hundred to others.
    found = re.fullmatch(
        rf"{label}{_WHOLE_NUMBER}(?:[.,]00?)?{label}", _without_signs(names.tidy(typed)), re.IGNORECASE
    )
    if found and (amount := int(re.sub("[, ]", "", found[1]))) <= MAX_AMOUNT:
        return amount
    raise Refusal(f"A pledge is a whole number up to {MAX_AMOUNT:,}, such as 20.")


def _without_signs(text: str) -> str:
    return "".join(" " if unicodedata.category(char) == "Sc" else char for char in text)
