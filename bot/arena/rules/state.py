"""A fight as it stands. It is stored as JSON, so a new field needs a default."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from bot.arena.rules.actions import Bet, Move, MoveKind, Sponsorship, Unranked
from bot.arena.rules.events import Event
from bot.arena.rules.fighter import Entrant, Stats
from bot.arena.rules.ruleset import FULL_MIGHT, Ruleset, Status
from bot.matches.game import is_computer


class Phase(StrEnum):
    CHALLENGE = "challenge"
    ANNOUNCED = "announced"
    BETTING = "betting"
    FIGHTING = "fighting"
    OVER = "over"


class Range(StrEnum):
    MELEE = "melee"
    MISSILE = "missile"


RANGE_AFTER: dict[str, Range] = {MoveKind.ADVANCE: Range.MELEE, MoveKind.RETREAT: Range.MISSILE}


class EndingKind(StrEnum):
    KNOCKOUT = "knockout"
    DOUBLE_KNOCKOUT = "double_knockout"
    FORFEIT = "forfeit"
    OUT_OF_ROUNDS = "out_of_rounds"
    ABANDONED = "abandoned"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"
    CALLED_OFF = "called_off"
    LISTED = "listed"


@dataclass(frozen=True, slots=True)
class Ending:
    how: EndingKind
    sides: tuple[int, ...] = ()
    """One side won, several drew, or with none the fight was cancelled."""
    by: int | None = None
    """The player who withdrew."""
    reason: str = ""
    """Why it was called off."""
    number: int = 0
    """The pair's number on the fight list."""


@dataclass(frozen=True, slots=True)
class Terms:
    ranked: bool = True
    roleplay_pace: bool = False
    start_at_melee: bool = False
    classic: bool = False
    no_specs: bool = False
    levelled: bool = False
    hard: bool = False
    """How well the computer plays, if it has a seat."""
    seats: int = 2
    teams: int = 0
    """With none, each fighter is a side."""

    @property
    def is_group(self) -> bool:
        return self.seats > 2


class CompetitionKind(StrEnum):
    NIGHT = "night"
    TOURNAMENT = "tournament"


@dataclass(frozen=True, slots=True)
class Competition:
    """The night or tournament that called a fight."""

    kind: CompetitionKind
    id: int
    label: str
    """Such as "Fight 7"."""
    audience_votes: bool = False
    """For the roleplay purse."""


@dataclass(frozen=True, slots=True)
class ActiveStatus:
    status: str
    first_round: int
    last_round: int
    blocked: bool = False
    """It runs its course, and so cannot be cast again, but does nothing."""
    might: int = FULL_MIGHT
    """That of whoever laid it."""

    def works_in(self, round_: int) -> bool:
        return self.first_round <= round_ <= self.last_round and not self.blocked


@dataclass(frozen=True, slots=True)
class CountResult:
    kind: MoveKind
    round: int
    number: int


class Spending(NamedTuple):
    """What anyone who has watched the fight could have added up. Boards leave that to the players."""

    sp: int = 0
    missiles: int = 0


NOTHING_SPENT = Spending()


@dataclass(slots=True)
class Combatant:
    """Every field holds an immutable value, so a shallow copy is a full one."""

    seat: int
    player: int
    side: int
    entrant: Entrant
    hp: int
    sp: int
    missiles: int
    specs: tuple[str, ...]
    specs_used: tuple[str, ...] = ()
    lasting: tuple[ActiveStatus, ...] = ()
    recovers_in: int = 0
    """The round that is lost to a natural 1."""
    ready: bool = False
    move: Move | None = None
    pose: str = ""
    lapses: int = 0
    last_chose: int = 0
    """The last round for which the player picked a move."""
    tally: CountResult | None = None
    habits: tuple[str, ...] = ()
    """The last few moves that were revealed, each as its `Move.habit`."""
    standing: bool = True
    spending: Spending = NOTHING_SPENT
    banner: Sponsorship | None = None
    has_posed: bool = False

    @property
    def stats(self) -> Stats:
        return self.entrant.stats

    @property
    def items_used(self) -> list[str]:
        """Where an item is also one of the fighter's powers, the power goes first."""
        return list((Counter(self.specs_used) - Counter(self.stats.powers)).elements())

    def spend(self, sp: int = 0, missiles: int = 0) -> None:
        self.sp -= sp
        self.missiles -= missiles
        self.spending = Spending(self.spending.sp + sp, self.spending.missiles + missiles)

    def statuses(self, rules: Ruleset, round_: int) -> dict[str, Status]:
        """Those at work in that round."""
        return {each.status: rules.statuses[each.status] for each in self.lasting if each.works_in(round_)}

    def stopped_by(self, rules: Ruleset, round_: int, *kinds: str) -> str | None:
        """The status, if any, that rules out one of these kinds of move, or every move."""
        for lasting in self.lasting:
            status = rules.statuses[lasting.status]
            if lasting.works_in(round_) and (status.loses_move or any(kind in kinds for kind in status.forbids)):
                return lasting.status
        return None

    def can_move(self, rules: Ruleset, round_: int) -> bool:
        return self.standing and self.recovers_in != round_ and not self.stopped_by(rules, round_)


@dataclass(slots=True)
class Fight:
    terms: Terms
    invited: int | None = None
    unranked: Unranked | None = None
    phase: Phase = Phase.CHALLENGE
    step: int = 0
    round: int = 0
    """The round being chosen for; 0 until the fight starts."""
    combatants: list[Combatant] = field(default_factory=list)
    ranges: list[list[Range]] = field(default_factory=list)
    """By seat and seat."""
    story: tuple[Event, ...] = ()
    """What has happened since a member last had a move to make."""
    ending: Ending | None = None
    occasion: Competition | None = None
    bets: tuple[Bet, ...] = ()

    @property
    def ranked(self) -> bool:
        return self.terms.ranked and not self.unranked

    @property
    def is_ranked_duel(self) -> bool:
        """Only these count for a fighter's record, rank, rating and title."""
        return self.ranked and not self.terms.is_group

    @property
    def takes_bets(self) -> bool:
        return self.is_ranked_duel and self.phase in (Phase.ANNOUNCED, Phase.BETTING)

    def called_by(self, kind: CompetitionKind) -> int | None:
        """The id of the night or tournament, if it was one of that kind."""
        return self.occasion.id if self.occasion and self.occasion.kind is kind else None

    @property
    def is_introducing(self) -> bool:
        """A fight against the computer has no announcement of its own, so its first round stands in."""
        solo = any(is_computer(combatant.player) for combatant in self.combatants)
        return self.phase is Phase.ANNOUNCED or (solo and self.phase is Phase.FIGHTING and self.round == 1)

    @property
    def standing(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants if combatant.standing]

    def seated(self, player: int | None) -> Combatant | None:
        return next((combatant for combatant in self.combatants if combatant.player == player), None)

    def opponents(self, of: Combatant) -> list[Combatant]:
        return [other for other in self.combatants if other.standing and other.side != of.side]

    def target(self, actor: Combatant, move: Move) -> Combatant:
        """The opponent aimed at or, if that one is down, the first still standing."""
        opponents = self.opponents(actor)
        return next((other for other in opponents if other.seat == move.target), opponents[0])

    def range_between(self, one: Combatant, other: Combatant) -> Range:
        return self.ranges[one.seat][other.seat]

    def end(self, ending: Ending) -> None:
        self.phase, self.ending = Phase.OVER, ending

    def copy(self) -> "Fight":
        twin = Fight(*_FIGHT_FIELDS(self))
        twin.combatants = [Combatant(*_COMBATANT_FIELDS(combatant)) for combatant in self.combatants]
        twin.ranges = [row.copy() for row in self.ranges]
        return twin


# Several times faster than `copy.copy`, which a simulation feels.
_FIGHT_FIELDS = attrgetter(*Fight.__match_args__)
_COMBATANT_FIELDS = attrgetter(*Combatant.__match_args__)
