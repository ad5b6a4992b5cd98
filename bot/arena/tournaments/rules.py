"""A tournament from its sign-up to its prizes. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from pydantic import Field, with_config

from bot.arena.rules.state import Terms
from bot.arena.tournaments.brackets import MAX_ENTRIES, MIN_ENTRIES, Bracket, Format, Tie
from bot.core.errors import Refusal

LAST_ROUNDS = ("Final", "Semi-final", "Quarter-final")


class Stage(StrEnum):
    SIGN_UP = "sign_up"
    CHECK_IN = "check_in"
    RUNNING = "running"
    OVER = "over"


@dataclass(frozen=True)
class TournamentOptions:
    """What the host chose."""

    name: str
    format: Format
    fee: int
    fee_per_match: bool = False
    power: str = ""
    """The key of the spec that the winner gets, if any."""
    terms: Terms = field(default_factory=Terms)


@dataclass
class Entry:
    member: int
    fighter_id: int
    name: str
    checked_in: bool = False
    paid: int = 0
    """What the fighter has in the pot."""


@dataclass
class Booking:
    """A pairing that is being fought."""

    tie: int
    """Its index in `Bracket.ties`."""
    match_id: int
    fee: int
    """What each paid for it."""


@with_config(serialize_by_alias=True)
@dataclass
class Tournament:
    options: Annotated[TournamentOptions, Field(alias="charter")]
    starts_at: int
    stage: Stage = Stage.SIGN_UP
    entries: list[Entry] = field(default_factory=list)
    """By seed, once there is a bracket."""
    bracket: Bracket | None = None
    rings: dict[int, Booking] = field(default_factory=dict)
    kept_waiting: dict[int, int] = field(default_factory=dict, compare=False)
    """By seed, the seconds for which a tie has waited for that fighter to finish another fight."""
    looked_at: int = field(default=0, compare=False)
    """When `kept_waiting` was last updated."""
    prizes: list[tuple[int, int]] = field(default_factory=list)
    """Seed and gold, the winner first."""
    power_won: bool = False
    called_off: str = ""
    """Why it was called off, if it was."""

    @property
    def pot(self) -> int:
        return sum(entry.paid for entry in self.entries)

    @property
    def in_rings(self) -> set[int]:
        """The seeds that are fighting now."""
        ties = self.bracket.ties if self.bracket else []
        return {seed for booking in self.rings.values() for seed in ties[booking.tie].seeds}

    def require_enough_to_start(self) -> None:
        signing_up = self.stage is Stage.SIGN_UP
        count = len(self.entries) if signing_up else sum(entry.checked_in for entry in self.entries)
        if count < MIN_ENTRIES:
            raise Refusal(f"It needs {MIN_ENTRIES} fighters, and {count} {'entered' if signing_up else 'checked in'}.")

    def entry_of(self, member: int) -> Entry | None:
        return next((entry for entry in self.entries if entry.member == member), None)

    def still_has(self, member: int) -> bool:
        """Whether the member has more to fight, or is waiting for the start."""
        entry = self.entry_of(member)
        if entry is None or self.stage is Stage.OVER:
            return False
        return self.bracket is None or self.bracket.is_in(self.entries.index(entry))

    def enter(self, entry: Entry) -> None:
        limit = MAX_ENTRIES[self.options.format]
        if self.bracket:
            raise Refusal(f"{self.options.name} has already started.")
        if len(self.entries) == limit:
            raise Refusal(f"{self.options.name} is full, with {limit} fighters.")
        self.entries.append(entry)

    def shares(self, runner_up_percent: int) -> list[tuple[int, int]]:
        """Seed and gold. All of the pot is paid, unless nobody has won."""
        podium = self.bracket.podium() if self.bracket else []
        second = self.pot * runner_up_percent // 100 if len(podium) > 1 else 0
        return list(zip(podium, (self.pot - second, second), strict=False))

    def round_name(self, tie: Tie) -> str:
        assert self.bracket
        to_go = self.bracket.ties[-1].round - tie.round
        if self.options.format is Format.ELIMINATION and to_go < len(LAST_ROUNDS):
            return LAST_ROUNDS[to_go]
        return f"Round {tie.round + 1}"
