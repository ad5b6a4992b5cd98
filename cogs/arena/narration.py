"""A fight's events as a host would call them: a line for each move, with its dice in small print below."""

from dataclasses import dataclass, field

from bot.games.arena import events as ev
from bot.games.arena.actions import MoveKind
from bot.games.arena.state import Range
from bot.games.arena.view import FightView
from cogs.arena.describe import move_text, signed
from cogs.core.text import bold, counted, plain

LONGEST_STORY = 2800


@dataclass
class _Call:
    words: list[str]
    dice: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return " ".join(self.words) + ("\n-# " + " · ".join(self.dice) if self.dice else "")


def narrate(view: FightView) -> str:
    """The latest rounds that fit on a board."""
    rounds: list[list[ev.Event]] = []
    for event in view.story:
        if not rounds or isinstance(event, ev.RoundBegan):
            rounds.append([])
        rounds[-1].append(event)
    told = [_Narrator(view).tell(events) for events in rounds]
    skipped = 0
    while len("\n\n".join(told[skipped:])) > LONGEST_STORY and skipped + 1 < len(told):
        skipped += 1
    note = [f"-# {counted(skipped, 'earlier round')} left out"] if skipped else []
    return "\n\n".join(note + told[skipped:])


def working(amount: ev.Amount) -> str:
    """Such as `(7+2)×2−1`: add, multiply, subtract, divide."""
    text = "+".join(map(str, (*amount.faces, *filter(None, [amount.add]))))
    if amount.multiply > 1:
        text = f"({text})×{amount.multiply}" if "+" in text else f"{text}×{amount.multiply}"
    if amount.subtract:
        text += f"−{amount.subtract}"
    if amount.divide > 1:
        text = f"{text}÷{amount.divide}" if text.isdigit() else f"({text})÷{amount.divide}"
    return text


class _Narrator:
    """Tells one round."""

    def __init__(self, view: FightView) -> None:
        self._view = view
        self._rules = view.rules
        self._calls: list[_Call] = []
        self._revealed: dict[int, ev.Revealed] = {}
        self._initiative = _Call([])
        self._spoken_of: set[int] = set()

    def tell(self, events: list[ev.Event]) -> str:
        for event in events:
            self._hear(event)
        return "\n".join(filter(None, map(str, self._calls)))

    def _name(self, seat: int) -> str:
        return plain(self._view.figures[seat].stats.name)

    def _call(self, emoji: str, seat: int, words: str, *dice: str) -> None:
        self._spoken_of.add(seat)
        self._calls.append(_Call([f"{emoji} **{self._name(seat)}** {words}"], list(dice)))

    def _add(self, words: str, *dice: str) -> None:
        self._calls[-1].words.append(words)
        self._calls[-1].dice += dice

    def _hear(self, event: ev.Event) -> None:
        match event:
            case ev.RoundBegan(number):
                self._initiative.words.append(f"**Round {number}**")
                self._calls.append(self._initiative)
            case ev.Posed(seat, text):
                self._calls.append(_Call([f"🎭 **{self._name(seat)}**: *{plain(text)}*"]))
            case ev.Revealed():
                self._reveal(event)
            case ev.Fell(seat, hp):
                too_slow = seat in self._revealed and seat not in self._spoken_of
                unmade = f", too soon for {self._choice(seat)}" if too_slow else ""
                self._call("💀", seat, f"falls at {str(hp).replace('-', '−')} hp{unmade}.")
            case ev.Forfeited(seat, by_lapse):
                lapses = counted(self._view.figures[seat].lapses, "round")
                self._call("🏳️", seat, f"has let {lapses} lapse, and forfeits." if by_lapse else "forfeits.")
            case ev.Harmed(seat, amount, str(status)):
                self._call("🌩️", seat, f"is {self._status(status)} and takes **{amount.total}**.", _rolled(amount))
            case ev.Healed(seat, amount, gained, status):
                cause = f"is {self._status(status)} and " if status else ""
                self._call("💚", seat, f"{cause}heals **{gained}**.", f"healing {working(amount)}")
            case ev.CameToNothing() | ev.SaveRolled() | ev.Reflected() | ev.Harmed() | ev.StatusLaid():
                self._hear_consequence(event)
            case _:
                self._hear_move(event)

    def _reveal(self, event: ev.Revealed) -> None:
        self._revealed[event.seat] = event
        modifier = signed(event.modifier) if event.modifier else ""
        label = "" if self._initiative.dice else "Initiative: "
        self._initiative.dice.append(f"{label}{self._name(event.seat)} {event.face}{modifier}")

    def _hear_move(self, event: ev.Event) -> None:
        match event:
            case ev.Stopped(seat, None):
                self._call("💫", seat, "spends the round recovering.")
            case ev.Stopped(seat, str(status)):
                lost = f"the move ({self._choice(seat)})" if seat in self._revealed else "the round"
                self._call("💫", seat, f"is {self._status(status)} and loses {lost}.")
            case ev.Passed(seat):
                self._call("💤", seat, "is out of time, and passes." if self._revealed[seat].lapsed else "passes.")
            case ev.Stepped(seat, _, kind, wasted):
                range_ = Range.MELEE if kind is MoveKind.ADVANCE else Range.MISSILE
                self._call("👣", seat, f"is at {range_} range already." if wasted else f"{kind}s to {range_} range.")
            case ev.Attacked():
                self._attack(event)
            case ev.CastRolled():
                self._cast(event)
            case ev.Disrupted(seat, spell):
                lost = f"loses {plain(self._rules.spells[spell].name)}" if spell else "loses count"
                self._call("💢", seat, f"is disrupted, {lost}, and makes the backup move.")
            case ev.ItemUsed(seat, spec):
                self._call("🎒", seat, f"uses the {plain(self._rules.specs[spec].name)}.")
            case ev.Counted(seat, kind):
                what = "missiles" if kind is MoveKind.COUNT_MISSILES else "spell points"
                self._call("🧮", seat, f"counts {what}. The count is under Status.")

    def _attack(self, event: ev.Attacked) -> None:
        weapon = self._rules.weapons[event.weapon]
        emoji, name = "🏹" if weapon.missiles else "⚔️", plain(weapon.name)
        if not event.swings:
            self._call(emoji, event.seat, f"has no missiles left for the {name}.")
            return
        rolls = f"to hit {event.needed}+: " + ", ".join(str(swing.face) for swing in event.swings)
        hits = [swing.damage for swing in event.swings if swing.damage]
        if event.fumbled:
            self._call("🫠", event.seat, f"**fumbles** the {name}, and loses the next round.", rolls)
        elif not hits:
            self._call(emoji, event.seat, f"misses with the {name}.", rolls)
        else:
            multiplies = self._view.figures[event.seat].stats.crit_factor > 1
            critical = multiplies and any(swing.critical for swing in event.swings)
            verb = "lands a **critical hit**" if critical else ["hits", "hits twice", "hits three times"][len(hits) - 1]
            words = f"{verb} with the {name} for **{sum(hit.total for hit in hits)}**."
            self._call(emoji, event.seat, words, rolls, "damage " + ", ".join(map(working, hits)))

    def _cast(self, event: ev.CastRolled) -> None:
        what = self._choice(event.seat) if event.spell else "a count"
        roll = f"to cast {event.needed}+: {event.face}"
        if event.face == 1:
            self._call("🫠", event.seat, f"**critfizzles** {what}, and loses the next round.", roll)
        elif not event.worked:
            self._call("💨", event.seat, f"fizzles {what}.", roll)
        else:
            free = " A **natural 20** brings the points back." if event.face == 20 and event.spell else ""
            self._call("✨", event.seat, f"casts {what}.{free}" if event.spell else "concentrates.", roll)

    def _hear_consequence(self, event: ev.Event) -> None:
        match event:
            case ev.CameToNothing(_, "won_initiative"):
                self._add("It fails, for it needs won initiative.")
            case ev.CameToNothing():
                self._add("It is already in effect, so it fails.")
            case ev.SaveRolled(seat, face, needed, effect):
                saves = {"negates": "saves.", "halves": "saves for half.", "reflects": "saves, and **turns it back**!"}
                roll = f"to save {needed}+: {face}"
                self._calls[-1].dice.append(roll)
                if effect:
                    self._add(f"{self._name(seat)} {saves[effect]}")
            case ev.Reflected(seat):
                self._add(f"{self._name(seat)} **reflects** it!")
            case ev.Harmed(seat, amount):
                self._add(f"{self._name(seat)} takes **{amount.total}**.", _rolled(amount))
            case ev.StatusLaid(seat, _, _, _, str(charm)):
                self._add(f"It fails against the {bold(self._rules.specs[charm].name)} of {self._name(seat)}.")
            case ev.StatusLaid(seat, status, first, last):
                span = f"in round {first}" if first == last else f"in rounds {first} to {last}"
                self._add(f"{self._name(seat)} is **{self._status(status)}** {span}.")

    def _choice(self, seat: int) -> str:
        return plain(move_text(self._rules, self._revealed[seat].move))

    def _status(self, key: str) -> str:
        return plain(self._rules.statuses[key].name.lower())


def _rolled(amount: ev.Amount) -> str:
    return f"damage {working(amount)}"
