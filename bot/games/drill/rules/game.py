"""The drill as a game for the match runtime: a race between members, or one member against a minute."""

from dataclasses import replace
from random import Random

from bot.core.errors import Refusal
from bot.dice.fair import FairDice
from bot.games.drill.rules.choices import CHOICES, SIDES, choices_for
from bot.games.drill.rules.state import MAX_PLAYERS, Action, Answered, Asked, Event, Phase, Question, Seat, Sheet
from bot.matches.game import Die, Wait

GATHERING_SECONDS = 600
SOLO_SECONDS = 60
QUESTION_SECONDS = 15
COUNTDOWN_SECONDS = 5
PAUSE_SECONDS = 3
RACE_QUESTIONS = 10
MAX_TIE_BREAKS = 5
SILENCES_TO_END = 3

Change = tuple[Sheet, list[Event]]


class Drill:
    def legal(self, state: Sheet, player: int) -> list[Action]:
        places = range(CHOICES) if player in self.awaited(state) else ()
        return [Action("answer", player, question=len(state.questions), place=place) for place in places]

    def apply(self, state: Sheet, action: Action, dice: Die) -> Change:
        if action.type == "answer":
            sheet, events = _answer(state, action, dice)
        elif state.phase is Phase.GATHERING:
            sheet, events = _gather(state, action, dice)
        elif state.phase is Phase.OVER:
            raise Refusal("This drill is over. Start another with /drill.")
        elif action.type == "lapse":
            sheet, events = _lapse(state, dice)
        else:
            raise Refusal("This drill has already started. Open another with /drill.")
        # A solo run is one phase, so it has one step and one deadline.
        if sheet.phase is not state.phase:
            sheet = replace(sheet, step=sheet.step + 1)
        # A new message pings the racers. After that the board stays put, under their thumbs.
        if sheet.phase is not state.phase and (sheet.phase is Phase.OVER or not sheet.questions):
            sheet = replace(sheet, page=sheet.page + 1)
        return sheet, events

    def view(self, state: Sheet, viewer: int | None) -> Sheet:
        return replace(state, salt="")

    def step(self, state: Sheet) -> int:
        return state.step

    def page(self, state: Sheet) -> int:
        return state.page

    def wait(self, state: Sheet) -> Wait | None:
        match state.phase:
            case Phase.GATHERING:
                return Wait(GATHERING_SECONDS, is_turn=False)
            case Phase.ASKING if state.solo:
                # Not a turn, or an outage would hand out a second minute.
                return Wait(SOLO_SECONDS, is_turn=False)
            case Phase.ASKING:
                return Wait(QUESTION_SECONDS, is_turn=True)
            case Phase.PAUSED:
                return Wait(PAUSE_SECONDS if state.questions else COUNTDOWN_SECONDS, is_turn=True)
        return None

    def awaited(self, state: Sheet) -> list[int]:
        if state.phase is not Phase.ASKING:
            return []
        return [player for seat, player in enumerate(state.players) if not state.questions[-1].answer_of(seat)]

    def timeout(self, state: Sheet) -> Action:
        return Action("lapse")

    def computer(self, view: Sheet, rng: Random) -> Action:
        raise AssertionError("the computer takes no seat in a drill")


def _gather(sheet: Sheet, action: Action, dice: Die) -> Change:
    player, host = action.player, sheet.seats[0].player if sheet.seats else None
    match action.type:
        case "join":
            return _join(sheet, action), []
        case "lapse":
            return replace(sheet, phase=Phase.OVER), []
        case "leave" if player in (host, sheet.invited):
            return replace(sheet, phase=Phase.OVER, called_off=True), []
        case "leave" if player in sheet.players:
            return replace(sheet, seats=tuple(seat for seat in sheet.seats if seat.player != player)), []
        case "leave":
            raise Refusal("You are not in this drill, so there is nothing to leave.")
        case _ if player != host:
            raise Refusal("Only whoever opened this drill can do that. Start your own with /drill.")
        case "open_race":
            return replace(sheet, solo=False), []
        case "start_solo" if len(sheet.seats) > 1:
            raise Refusal("Someone has joined you. Press Start to race.")
        case "start_solo":
            return _ask(replace(sheet, solo=True, best=action.best), dice)
        case "start_race" if len(sheet.seats) < 2:
            raise Refusal("A race needs a second player. Wait for one, or play alone.")
    return replace(sheet, phase=Phase.PAUSED), []


def _join(sheet: Sheet, action: Action) -> Sheet:
    seats = (*sheet.seats, Seat(action.player, action.name))
    if not sheet.seats:
        if action.player == sheet.invited:
            raise Refusal("You cannot race yourself. Leave the opponent out to play against the clock.")
        return replace(sheet, seats=seats, best=action.best)
    if action.player in sheet.players:
        raise Refusal("You are already in this race.")
    if sheet.solo or sheet.invited not in (None, action.player):
        raise Refusal("This drill is for someone else. Start your own with /drill.")
    full = sheet.invited is not None or len(seats) == MAX_PLAYERS
    return replace(sheet, seats=seats, phase=Phase.PAUSED if full else Phase.GATHERING)


def _ask(sheet: Sheet, dice: Die) -> Change:
    faces = dice(SIDES), dice(SIDES)
    choices = choices_for(faces[0] * faces[1], FairDice(f"{sheet.salt}:{len(sheet.questions)}".encode(), 0))
    questions = (*sheet.questions, Question(faces, choices))
    return replace(sheet, phase=Phase.ASKING, questions=questions), [Asked(faces, choices)]


def _answer(sheet: Sheet, action: Action, dice: Die) -> Change:
    """A second answer changes nothing, and nor does one to an earlier question."""
    if action.player not in sheet.players:
        raise Refusal("You are not in this drill. Start your own with /drill.")
    if not (1 <= action.question <= len(sheet.questions) and 0 <= action.place < CHOICES):
        raise Refusal("That answer is not on offer. Pick one from the board.")
    seat, question = sheet.players.index(action.player), sheet.questions[-1]
    if sheet.phase is Phase.OVER or action.question < len(sheet.questions) or question.answer_of(seat):
        return sheet, []
    answer = question.choices[action.place]
    answered = Answered(seat, answer, 0 if sheet.phase is Phase.PAUSED else 1 if answer == question.product else -1)
    question = replace(question, answers=(*question.answers, answered))
    sheet = replace(sheet, questions=(*sheet.questions[:-1], question))
    if sheet.solo:
        sheet, asked = _ask(sheet, dice)
        return sheet, [answered, *asked]
    closed = answered.points > 0 or len(question.answers) == len(sheet.seats)
    return replace(sheet, phase=Phase.PAUSED) if closed else sheet, [answered]


def _lapse(sheet: Sheet, dice: Die) -> Change:
    if sheet.phase is Phase.ASKING:
        return replace(sheet, phase=Phase.OVER if sheet.solo else Phase.PAUSED), []
    return (replace(sheet, phase=Phase.OVER), []) if is_run(sheet) else _ask(sheet, dice)


def is_deserted(race: Sheet) -> bool:
    latest = race.questions[-SILENCES_TO_END:]
    return len(latest) == SILENCES_TO_END and not any(question.answers for question in latest)


def is_run(race: Sheet) -> bool:
    """Whether a paused race has had its last question."""
    due = RACE_QUESTIONS + (MAX_TIE_BREAKS if len(race.leaders) > 1 else 0)
    return len(race.questions) >= due or is_deserted(race)
