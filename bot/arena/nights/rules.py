"""An arena night: its phases, who is looking for an opponent, who waits, and who is in which ring."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count

from bot.arena.fighters.rules import Fighter
from bot.arena.rules.payout import are_near_in_rank
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Terms
from bot.core.errors import Refusal


@dataclass(frozen=True)
class Contender:
    member: int
    fighter_id: int
    name: str
    rank_points: int


@dataclass(frozen=True)
class Seeker:
    contender: Contender
    since: int


@dataclass
class Pairing:
    pair: tuple[Contender, Contender]
    terms: Terms
    number: int = 0
    """0 until the call for fights."""
    alerted: bool = False
    """The pair has been told that it is next."""
    summoned: bool = False
    """A host has called it, so it needs no free ring and may start late."""
    match_id: int | None = None

    @property
    def members(self) -> list[int]:
        return [one.member for one in self.pair]

    @property
    def title(self) -> str:
        return " vs ".join(one.name for one in self.pair)


@dataclass(frozen=True)
class Conditions:
    """What a host has set for every fight still to be called."""

    start_at_melee: bool = False
    no_specs: bool = False
    classic: bool = False
    late_fights: bool = False

    def on(self, terms: Terms) -> Terms:
        return replace(
            terms,
            start_at_melee=terms.start_at_melee or self.start_at_melee,
            no_specs=terms.no_specs or self.no_specs,
            classic=terms.classic or self.classic,
        )


@dataclass
class FightList:
    """It is stored as JSON, so a new field needs a default."""

    seekers: list[Seeker] = field(default_factory=list)
    early: list[Pairing] = field(default_factory=list)
    """Pairs that entered before the call for fights. They are listed after those that enter at the call."""
    waiting: list[Pairing] = field(default_factory=list)
    rings: dict[int, Pairing] = field(default_factory=dict)
    """By ring, counted from 1."""
    conditions: Conditions = field(default_factory=Conditions)
    announced: bool = False
    last_call_told: bool = False
    hosted: bool = False
    """A host has acted tonight, so roleplay is rewarded by hosts and not by the audience's vote."""
    numbered: int = 0
    """The last fight number given out."""
    no_shows: int = 0
    dropped: int = 0
    """Pairs that were listed and never fought, no-shows aside."""

    @property
    def contenders(self) -> list[Contender]:
        """All who are looking or waiting."""
        listed = [one for pairing in self.waiting + self.early for one in pairing.pair]
        return [seeker.contender for seeker in self.seekers] + listed

    def listing_of(self, member: int) -> Pairing | None:
        return next((pairing for pairing in self.waiting + self.early if member in pairing.members), None)

    def require_unlisted(self, contender: Contender) -> None:
        if pairing := self.listing_of(contender.member):
            raise Refusal(f"{pairing.title} is on the fight list, and a member can be on it only once.")

    def seek(self, contender: Contender, now: int) -> None:
        self.require_unlisted(contender)
        since = next((one.since for one in self.seekers if one.contender.member == contender.member), now)
        self._stop_seeking(contender.member)
        self.seekers.append(Seeker(contender, since))
        self.seekers.sort(key=lambda one: one.since)

    def best_rival(self, rules: Ruleset, contender: Contender, meetings: Mapping[int, int]) -> Contender | None:
        """The opponent met least often, then the nearest in points, then the longest waiting.

        `meetings` is the member's recent ranked fights with each other member.
        """
        rivals = [
            other
            for other in (seeker.contender for seeker in self.seekers)
            if other.member != contender.member
            and are_near_in_rank(rules, contender.rank_points, other.rank_points)
            and meetings.get(other.member, 0) < rules.limits.ranked_fights
        ]
        return min(
            rivals,
            key=lambda other: (meetings.get(other.member, 0), abs(other.rank_points - contender.rank_points)),
            default=None,
        )

    def enter(self, one: Contender, other: Contender, terms: Terms, *, early: bool) -> Pairing:
        self.require_unlisted(one)
        self.require_unlisted(other)
        self._stop_seeking(one.member, other.member)
        pairing = Pairing((one, other), terms)
        if early:
            self.early.append(pairing)
        else:
            self._append(pairing)
        return pairing

    def admit_early(self) -> None:
        for pairing in self.early:
            self._append(pairing)
        self.early = []

    def leave(self, member: int) -> Pairing | None:
        """Returns the pairing that this breaks up, if there was one."""
        self._stop_seeking(member)
        if pairing := self.listing_of(member):
            self.drop(pairing)
        return pairing

    def drop(self, pairing: Pairing) -> None:
        if pairing in self.waiting:
            self.waiting.remove(pairing)
        else:
            self.early.remove(pairing)
        self.dropped += 1

    def find_waiting(self, number: int | None) -> Pairing:
        """With no number, the first that is still to be called."""
        for pairing in self.waiting:
            if pairing.number == number or (number is None and not pairing.summoned):
                return pairing
        numbers = ", ".join(str(pairing.number) for pairing in self.waiting)
        if number is None or not numbers:
            raise Refusal("No fight is waiting on the list.")
        raise Refusal(f"Fight {number} is not waiting on the list. These are: {numbers}.")

    def move(self, pairing: Pairing, place: int) -> int:
        """Places count from 1. Returns the place that it got."""
        self.waiting.remove(pairing)
        self.waiting.insert(place - 1, pairing)
        return self.waiting.index(pairing) + 1

    @property
    def free_ring(self) -> int:
        return next(ring for ring in count(1) if ring not in self.rings)

    def send_to(self, ring: int, pairing: Pairing, match_id: int) -> None:
        self.waiting.remove(pairing)
        self.rings[ring] = replace(pairing, match_id=match_id)

    def _append(self, pairing: Pairing) -> None:
        self.numbered += 1
        pairing.number = self.numbered
        self.waiting.append(pairing)

    def _stop_seeking(self, *members: int) -> None:
        self.seekers = [seeker for seeker in self.seekers if seeker.contender.member not in members]


class NightPhase(Enum):
    GATHERING = auto()
    OPEN = auto()
    LAST_CALL = auto()
    """No new fight starts, unless a host calls it."""
    CLOSING = auto()
    """The time is up, and the last fights play on."""
    OVER = auto()


@dataclass
class Night:
    id: int
    server_id: int
    opens_at: int
    ends_at: int
    reported: bool = False
    fights: FightList = field(default_factory=FightList)

    def last_call(self, rules: Ruleset) -> int:
        return self.ends_at - (0 if self.fights.conditions.late_fights else rules.timers.last_call)

    def phase(self, rules: Ruleset, now: int) -> NightPhase:
        if now >= self.ends_at:
            return NightPhase.OVER if self.reported else NightPhase.CLOSING
        if now < self.opens_at:
            return NightPhase.GATHERING
        return NightPhase.OPEN if now < self.last_call(rules) else NightPhase.LAST_CALL

    def require_list_open(self, rules: Ruleset, now: int) -> None:
        if self.phase(rules, now) is NightPhase.LAST_CALL:
            ends = f"The night ends in {math.ceil((self.ends_at - now) / 60)} min"
            raise Refusal(f"{ends}, so its list takes no new fights. Sparring is still open (/arena spar).")


def contender(fighter: Fighter) -> Contender:
    return Contender(fighter.owner_id, fighter.id, fighter.name, fighter.rank_points)
