"""The wheel as a game for the match runtime. It is one long step, so that no pledge moves the closing day."""

from dataclasses import replace
from random import Random

from bot.core.errors import Refusal
from bot.games.wheel.rules.state import Action, Ending, Owed, Pledge, Spun, Tally
from bot.matches.game import Die, Wait

MAX_AMOUNT = 1_000_000
MAX_PLEDGES = 1000
DAY = 86_400


class Wheel:
    def legal(self, state: Tally, player: int) -> list[Action]:
        return [Action("spin", state.volunteer)] if state.volunteer and player in self.awaited(state) else []

    def apply(self, state: Tally, action: Action, dice: Die) -> tuple[Tally, list[Spun]]:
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

    def view(self, state: Tally, viewer: int | None) -> Tally:
        return state

    def step(self, state: Tally) -> int:
        return 1 if state.ending else 0

    def page(self, state: Tally) -> int:
        return state.page

    def wait(self, state: Tally) -> Wait | None:
        return None if state.ending else Wait(state.days * DAY, is_turn=False)

    def awaited(self, state: Tally) -> list[int]:
        return [state.volunteer.id] if state.volunteer and state.can_spin else []

    def timeout(self, state: Tally) -> Action:
        return Action("lapse")

    def computer(self, view: Tally, rng: Random) -> Action:
        raise AssertionError("the computer never volunteers")


def require_allowed(tally: Tally, action: Action) -> None:
    """Apart from `apply`, so that nobody is asked to confirm what would be refused."""
    member, volunteer = action.member.id, tally.volunteer
    is_volunteer = volunteer is not None and volunteer.id == member
    in_charge = tally.is_run_by(member, moderates=action.moderates)
    match action.type:
        case _ if tally.ending:
            raise Refusal("This wheel has closed. Set up another with /wheel.")
        case "pledge" if not (0 <= action.forfeit < len(tally.forfeits) and 0 <= action.amount <= MAX_AMOUNT):
            raise Refusal(f"Pledge from 1 to {MAX_AMOUNT:,} on one of the forfeits, or 0 to withdraw.")
        case "volunteer" if volunteer and not is_volunteer:
            raise Refusal(f"{volunteer.name} has already volunteered. You can still pledge.")
        case "volunteer" if tally.invited not in (None, member):
            raise Refusal("This wheel was set up for someone else to spin. You can still pledge.")
        case "step_down" if not (is_volunteer or in_charge):
            raise Refusal("Only the volunteer, the organiser or a moderator can do that.")
        case "spin" if not is_volunteer:
            raise Refusal("Only the volunteer can spin the wheel.")
        case "spin" if not tally.can_spin:
            raise Refusal(f"The pledges are {tally.minimum - tally.total:,} short of the minimum. Wait for more.")
        case "strike" | "call_off" if not in_charge:
            raise Refusal("Only the organiser or a moderator can do that.")
        case "withdraw" | "strike" if not tally.by(action.target if action.type == "strike" else member):
            raise Refusal("Those pledges are already gone.")
        case "step_down" if volunteer is None:
            raise Refusal("The volunteer's place is already free.")


def _pledge(tally: Tally, pledge: Pledge) -> Tally:
    if pledge in tally.pledges:
        return tally
    others = tuple(one for one in tally.pledges if (one.member.id, one.forfeit) != (pledge.member.id, pledge.forfeit))
    if not pledge.amount:
        return replace(tally, pledges=others)
    if len(others) >= MAX_PLEDGES:
        raise Refusal(f"This wheel is full, with {MAX_PLEDGES:,} pledges. Those that it has can still be changed.")
    pledged = replace(tally, pledges=(*others, pledge))
    # A new board pings the volunteer: only once, or a pledge that comes and goes could pester them.
    if pledged.can_spin and not tally.can_spin and tally.calling_page is None:
        return replace(pledged, page=tally.page + 1, calling_page=tally.page + 1)
    return pledged


def _end(tally: Tally, ending: Ending) -> Tally:
    return replace(tally, ending=ending, page=tally.page + 1)
