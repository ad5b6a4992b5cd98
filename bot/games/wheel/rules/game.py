"""The wheel as a game for the match runtime. It is one long step, so that no pledge moves the closing day."""

from dataclasses import replace
from random import Random

from bot.core.errors import Refusal
from bot.games.wheel.rules.state import Action, Ending, Owed, Pledge, Spun, WheelState
from bot.matches.game import Die, Wait

MAX_AMOUNT = 1_000_000
MAX_PLEDGES = 1000
DAY = 86_400


class Wheel:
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

    def page(self, state: WheelState) -> int:
        return state.page

    def wait(self, state: WheelState) -> Wait | None:
        return None if state.ending else Wait(state.days * DAY, is_turn=False)

    def awaited(self, state: WheelState) -> list[int]:
        return [state.volunteer.id] if state.volunteer and state.can_spin else []

    def timeout(self, state: WheelState) -> Action:
        return Action("lapse")

    def computer(self, view: WheelState, rng: Random) -> Action:
        raise AssertionError("the computer never volunteers")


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
    # A new board pings the volunteer: only once, or a pledge that comes and goes could pester them.
    if pledged.can_spin and not wheel.can_spin and wheel.calling_page is None:
        return replace(pledged, page=wheel.page + 1, calling_page=wheel.page + 1)
    return pledged


def _end(wheel: WheelState, ending: Ending) -> WheelState:
    return replace(wheel, ending=ending, page=wheel.page + 1)
