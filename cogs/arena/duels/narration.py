"""A fight's events as a host would call them: a line for each move, with its dice in small print below."""

import zlib
from collections import Counter
from dataclasses import dataclass, field

from bot.arena.rules import events as ev
from bot.arena.rules.actions import MAX_POSE_LENGTH, MoveKind
from bot.arena.rules.ruleset import FULL_MIGHT
from bot.arena.rules.state import RANGE_AFTER
from bot.arena.rules.view import FightView
from cogs.arena.duels import phrases
from cogs.arena.rulesets.describe import might_text, move_text
from cogs.core.text import bold, clip, counted, listed, plain, signed

MAX_STORY_LENGTH = 2200
ROOM_FOR_A_NOTE = 40
POSE_LENGTHS = (MAX_POSE_LENGTH, 150, 60)
# As shares of the victim's hit points.
GRAZE, HEAVY, NEARLY_DOWN = 0.08, 0.28, 0.2


@dataclass
class _Call:
    """What one fighter does, and what comes of it."""

    opening: str
    seat: int | None = None
    deeds: list[str] = field(default_factory=list)
    consequences: list[str] = field(default_factory=list)
    dice: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        sentence = f"{self.opening} {listed(self.deeds)}." if self.deeds else self.opening
        return " ".join([sentence, *self.consequences]) + ("\n-# " + " · ".join(self.dice) if self.dice else "")


def narrate(view: FightView) -> str:
    """The latest rounds that fit on a board."""
    rounds: list[list[ev.Event]] = []
    for event in view.story:
        if not rounds or isinstance(event, ev.RoundBegan):
            rounds.append([])
        rounds[-1].append(event)
    told = [_told(view, events) for events in rounds]
    skipped = 0
    while len("\n\n".join(told[skipped:])) > MAX_STORY_LENGTH - ROOM_FOR_A_NOTE and skipped + 1 < len(told):
        skipped += 1
    note = [f"-# {counted(skipped, 'earlier round')} left out"] if skipped else []
    return _shortened("\n\n".join(note + told[skipped:]))


def _told(view: FightView, events: list[ev.Event]) -> str:
    """Six long poses would leave no room for the moves."""
    for longest_pose in POSE_LENGTHS:
        if len(story := _Narrator(view, longest_pose).tell(events)) <= MAX_STORY_LENGTH - ROOM_FOR_A_NOTE:
            break
    return story


def _shortened(story: str) -> str:
    """Only a ruleset with huge rolls or dozens of statuses makes one round this long. Its dice go first."""
    if len(story) > MAX_STORY_LENGTH:
        story = "\n".join(line for line in story.splitlines() if not line.startswith("-#"))
    if len(story) > MAX_STORY_LENGTH:
        story = story[:MAX_STORY_LENGTH].rpartition("\n")[0] + "\n…"
    return story


def working(amount: ev.Amount) -> str:
    """Such as `(7+2)×2−1`: add, multiply, subtract, divide."""
    text = "+".join(map(str, (*amount.faces, *filter(None, [amount.add]))))
    factors = f"×{amount.multiply}" if amount.multiply > 1 else ""
    factors += might_text(amount.might) if amount.might != FULL_MIGHT else ""
    if factors:
        text = f"({text}){factors}" if "+" in text else text + factors
    if amount.subtract:
        text += f"−{amount.subtract}"
    if amount.divide > 1:
        text = f"{text}÷{amount.divide}" if text.isdigit() else f"({text})÷{amount.divide}"
    return text


class _Narrator:
    """Tells one round, in the same words every time, so that a redraw or a replay changes nothing."""

    def __init__(self, view: FightView, longest_pose: int) -> None:
        self._view = view
        self._longest_pose = longest_pose
        self._rules = view.rules
        self._round = 0
        self._calls: list[_Call] = []
        self._revealed: dict[int, ev.Revealed] = {}
        self._heading = _Call("")
        self._hp_lost: Counter[int] = Counter()

    def tell(self, events: list[ev.Event]) -> str:
        for event in events:
            self._hear(event)
        return "\n".join(map(str, self._calls))

    def _name(self, seat: int) -> str:
        return plain(self._view.figures[seat].stats.name)

    def _say(self, choices: phrases.Phrases, seat: int, **blanks: str) -> str:
        """The phrases come in rotation, so that a fighter never gets the same one twice running."""
        start = zlib.crc32(self._view.figures[0].stats.name.encode())
        return choices[(start + self._round + 2 * seat) % len(choices)].format(**blanks)

    def _call(self, emoji: str, seat: int, deed: str, *dice: str) -> None:
        self._calls.append(_Call(f"{emoji} **{self._name(seat)}**", seat, [deed], dice=list(dice)))

    def _go_on(self, emoji: str, seat: int, deed: str, *dice: str) -> None:
        """As part of the sentence under way, if that is this fighter's."""
        if self._calls and (last := self._calls[-1]).seat == seat and not last.consequences:
            last.deeds.append(deed)
            last.dice += dice
        else:
            self._call(emoji, seat, deed, *dice)

    def _add(self, sentence: str, *dice: str) -> None:
        self._calls[-1].consequences.append(sentence)
        self._calls[-1].dice += dice

    def _has_not_moved(self, seat: int) -> bool:
        return seat in self._revealed and all(call.seat != seat for call in self._calls)

    def _hear(self, event: ev.Event) -> None:
        match event:
            case ev.RoundBegan(number):
                self._round, self._heading = number, _Call(f"**Round {number}**")
                self._calls.append(self._heading)
            case ev.RoundEnded(hp):
                for seat in self._revealed:
                    if self._has_not_moved(seat):
                        self._call("🤷", seat, f"has no need of the move ({self._choice(seat)})")
                self._remark(hp)
            case ev.Posed(seat, text):
                self._calls.append(_Call(f"🎭 **{self._name(seat)}**: *{plain(clip(text, self._longest_pose))}*"))
            case ev.Revealed():
                self._reveal(event)
            case ev.Fell(seat, hp):
                unmade = f", with {self._choice(seat)} still to come" if self._has_not_moved(seat) else ""
                self._call("💀", seat, f"{self._say(phrases.FALL, seat)} at {str(hp).replace('-', '−')} hp{unmade}")
            case ev.Forfeited(seat, by_lapse):
                lapses = counted(self._view.figures[seat].lapses, "round")
                self._call("🏳️", seat, f"has let {lapses} lapse, and forfeits" if by_lapse else "forfeits")
            case ev.Harmed(seat, amount, str(status)):
                deed = f"is {self._status(status)} and takes {self._loses(seat, amount)}"
                self._call("🩸", seat, deed, f"damage {working(amount)}")
            case ev.Healed(seat, amount, gained, status):
                self._hp_lost[seat] -= gained
                tell = self._call if status else self._go_on
                cause = f"is {self._status(status)} and " if status else ""
                capped = ", back to full" if gained < amount.total else ""
                tell("💚", seat, f"{cause}heals **{gained}**{capped}", f"healing {working(amount)}")
            case ev.Countered(seat, by, _, amount):
                deed = f"{self._say(phrases.COUNTER, by, foe=self._name(seat))} for {self._loses(seat, amount)}"
                self._calls.append(_Call(f"↩️ **{self._name(by)}**", deeds=[deed], dice=[f"damage {working(amount)}"]))
            case _:
                self._hear_move(event)
                self._hear_consequence(event)

    def _reveal(self, event: ev.Revealed) -> None:
        self._revealed[event.seat] = event
        modifier = signed(event.modifier) if event.modifier else ""
        label = "" if self._heading.dice else "Initiative: "
        self._heading.dice.append(f"{label}{self._name(event.seat)} {event.face}{modifier}")

    def _hear_move(self, event: ev.Event) -> None:
        match event:
            case ev.Stopped(seat, None):
                self._call("💫", seat, self._say(phrases.RECOVER, seat))
            case ev.Stopped(seat, str(status)):
                lost = f"the move ({self._choice(seat)})" if seat in self._revealed else "the round"
                self._call("💫", seat, f"is {self._status(status)} and loses {lost}")
            case ev.Passed(seat):
                lapsed = self._revealed[seat].lapsed
                self._go_on("💤", seat, "is out of time, and passes" if lapsed else self._say(phrases.PASS, seat))
            case ev.Stepped(seat, target, kind, wasted):
                deed = f"is at {RANGE_AFTER[kind]} range already" if wasted else self._say(phrases.STEP[kind], seat)
                self._go_on("👣", seat, f"{deed} with {self._name(target)}" if self._view.terms.is_group else deed)
            case ev.Attacked():
                self._attack(event)
            case ev.CastRolled():
                self._cast(event)
            case ev.Disrupted(seat, spell):
                lost = self._choice(seat) if spell else "the count"
                self._call("💢", seat, self._say(phrases.DISRUPTED, seat, spell=lost))
                self._add("The backup move follows.")
            case ev.ItemUsed(seat, spec):
                name, is_power = bold(self._rules.specs[spec].name), spec in self._view.figures[seat].stats.powers
                self._call("💥" if is_power else "🎒", seat, f"uses {name}" if is_power else f"uses the {name}")
            case ev.Counted(seat, kind):
                what = "missiles" if kind is MoveKind.COUNT_MISSILES else "spell points"
                self._go_on("🧮", seat, f"counts {what} (see Status)")
            case ev.Restored(seat, up_to):
                self._go_on("✨", seat, f"regains up to **{up_to} sp**")

    def _attack(self, event: ev.Attacked) -> None:
        seat, weapon = event.seat, self._rules.weapons[event.weapon]
        emoji, range_ = ("🏹", "missile") if weapon.missiles else ("⚔️", "melee")
        blanks = {"weapon": plain(weapon.name), "foe": self._name(event.target)}
        rolls = f"to hit {event.needed}+: " + ", ".join(str(swing.face) for swing in event.swings)
        hits = [swing.damage for swing in event.swings if swing.damage]
        dice = [rolls]
        if not event.swings:
            deed, dice = f"has no missiles left for the {blanks['weapon']}", []
        elif event.fumbled:
            emoji, deed = "🫠", self._say(phrases.FUMBLE, seat, **blanks)
        elif not hits:
            close = any(swing.face == event.needed - 1 for swing in event.swings)
            deed = self._say(phrases.NEAR_MISS if close else phrases.MISS[range_], seat, **blanks)
        else:
            share = sum(hit.total for hit in hits) / self._view.figures[event.target].stats.hp
            choices = (phrases.GRAZE if share < GRAZE else phrases.HIT if share < HEAVY else phrases.HEAVY_HIT)[range_]
            if self._view.figures[seat].stats.crit_factor > 1 and any(swing.critical for swing in event.swings):
                choices = phrases.CRITICAL_HIT
            times = ["", ", twice,", ", three times,"][len(hits) - 1]
            deed = f"{self._say(choices, seat, **blanks)}{times} for {self._loses(event.target, *hits)}"
            dice.append("damage " + ", ".join(map(working, hits)))
        if self._view.terms.is_group and f" {blanks['foe']} " not in deed:
            self._go_on(emoji, seat, f"goes for {blanks['foe']}")
        self._go_on(emoji, seat, deed, *dice)

    def _cast(self, event: ev.CastRolled) -> None:
        seat, roll = event.seat, f"to cast {event.needed}+: {event.face}"
        spell = f"**{self._choice(seat)}**" if event.spell else "a count"
        if event.face == 1:
            self._call("🫠", seat, self._say(phrases.CRITFIZZLE, seat, spell=spell), roll)
        elif not event.worked:
            self._call("💨", seat, self._say(phrases.FIZZLE, seat, spell=spell), roll)
        elif event.spell:
            free = " (a **natural 20**, so for free)" if event.face == 20 else ""
            self._call("✨", seat, self._say(phrases.CAST, seat, spell=spell) + free, roll)
        else:
            self._call("✨", seat, "concentrates", roll)

    def _hear_consequence(self, event: ev.Event) -> None:
        match event:
            case ev.CameToNothing(_, "won_initiative"):
                self._add("Too slow: it needs won initiative.")
            case ev.CameToNothing():
                self._add("It is already in effect, so it fails.")
            case ev.SaveRolled(seat, face, needed, effect):
                saves = {"negates": "saves.", "halves": "saves for half.", "reflects": "saves, and **turns it back**!"}
                self._calls[-1].dice.append(f"to save {needed}+: {face}")
                if effect:
                    self._add(f"{self._name(seat)} {saves[effect]}")
            case ev.Reflected(seat):
                self._add(f"{self._name(seat)} **reflects** it!")
            case ev.Harmed(seat, amount):
                self._add(f"{self._name(seat)} takes {self._loses(seat, amount)}.", f"damage {working(amount)}")
            case ev.StatusLaid(seat, _, _, _, str(charm)):
                self._add(f"It fails against the {bold(self._rules.specs[charm].name)} of {self._name(seat)}.")
            case ev.StatusLaid(seat, status, first, last):
                self._about(seat, f"is **{self._status(status)}** {self._span(first, last)}")
            case ev.StatusEnded(seat, status):
                self._about(seat, f"is no longer {self._status(status)}")

    def _about(self, seat: int, words: str) -> None:
        if self._calls[-1].seat == seat and not self._calls[-1].consequences:
            self._calls[-1].deeds.append(words)
        else:
            self._add(f"{self._name(seat)} {words}.")

    def _span(self, first: int, last: int) -> str:
        if first == last:
            return "this round" if first == self._round else "next round"
        return f"through round {last}" if first == self._round else f"in rounds {first} to {last}"

    def _remark(self, hp: tuple[int, ...]) -> None:
        """On a duel that has just taken a turn."""
        if len(hp) != 2 or min(hp) <= 0:
            return
        before = [now + self._hp_lost[seat] for seat, now in enumerate(hp)]
        brink = [NEARLY_DOWN * figure.stats.hp for figure in self._view.figures]
        low = [seat for seat in (0, 1) if hp[seat] <= brink[seat]]
        if any(before[seat] > brink[seat] for seat in low):
            remark = self._say(phrases.BOTH_NEARLY_DOWN if low[1:] else phrases.NEARLY_DOWN, 0, name=self._name(low[0]))
        elif self._round > 2 and (hp[0] - hp[1]) * (before[0] - before[1]) < 0:
            remark = self._say(phrases.LEAD_CHANGES, 0, name=self._name(hp.index(max(hp))))
        else:
            return
        self._calls.append(_Call(f"📣 *{remark}*"))

    def _loses(self, seat: int, *amounts: ev.Amount) -> str:
        """Notes the loss, and gives it in bold."""
        total = sum(amount.total for amount in amounts)
        self._hp_lost[seat] += total
        return f"**{total}**"

    def _choice(self, seat: int) -> str:
        return plain(move_text(self._rules, self._revealed[seat].move))

    def _status(self, key: str) -> str:
        return plain(self._rules.statuses[key].name.lower())
