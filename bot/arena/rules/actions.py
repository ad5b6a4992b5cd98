"""All that a player, or the clock, can do to a fight."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from bot.arena.rules.fighter import Entrant

MAX_POSE_LENGTH = 300


class MoveKind(StrEnum):
    ATTACK = "attack"
    CAST = "cast"
    ADVANCE = "advance"
    RETREAT = "retreat"
    PASS = "pass"
    ITEM = "item"
    COUNT_MISSILES = "count_missiles"
    COUNT_SPELL_POINTS = "count_spell_points"


@dataclass(frozen=True, slots=True)
class Move:
    kind: MoveKind
    key: str = ""
    """The spell or spec."""
    power: int = 1
    backup: "Move | None" = None
    """Made instead if the cast is disrupted; an attack when none is given."""
    target: int | None = None
    """A seat; the first opponent standing when none is given."""

    @property
    def habit(self) -> str:
        return self.key or self.kind.value


class Unranked(StrEnum):
    """Why a fight that was asked for as ranked is sparring."""

    MET_TOO_OFTEN = "met_too_often"
    NO_NIGHT = "no_night"
    RANKS_APART = "ranks_apart"
    """Only in a tournament, which must pair them anyway."""


@dataclass(frozen=True, slots=True)
class Sponsorship:
    """The guild that a fighter fights for."""

    guild_id: int
    name: str
    tithe: int
    """A percentage of the purse."""
    pays: bool
    """A guild that cannot pay the fee takes no tithe."""


@dataclass(frozen=True, slots=True)
class Join:
    player: int
    entrant: Entrant
    unranked: Unranked | None = None
    side: int | None = None
    """A side of one's own when none is given."""
    type: Literal["join"] = "join"


@dataclass(frozen=True, slots=True)
class Sponsor:
    player: int
    banner: Sponsorship
    type: Literal["sponsor"] = "sponsor"


@dataclass(frozen=True, slots=True)
class Start:
    """Begin a free-for-all with those who have joined."""

    player: int
    type: Literal["start"] = "start"


@dataclass(frozen=True, slots=True)
class Enlist:
    """The pair goes on a night's fight list, which makes a new fight when their turn comes."""

    number: int
    type: Literal["enlist"] = "enlist"


@dataclass(frozen=True, slots=True)
class Bet:
    player: int
    fighter_id: int
    """Whose gold it is."""
    side: int
    gold: int
    type: Literal["bet"] = "bet"


@dataclass(frozen=True, slots=True)
class CallOff:
    """A host, or the bot as host, cancels the fight at any point."""

    reason: str
    type: Literal["call_off"] = "call_off"


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Decline, leave or cancel before the fight starts, for free."""

    player: int
    type: Literal["withdraw"] = "withdraw"


@dataclass(frozen=True, slots=True)
class Ready:
    player: int
    type: Literal["ready"] = "ready"


@dataclass(frozen=True, slots=True)
class Choose:
    player: int
    move: Move
    type: Literal["choose"] = "choose"


@dataclass(frozen=True, slots=True)
class Pose:
    player: int
    text: str
    type: Literal["pose"] = "pose"


@dataclass(frozen=True, slots=True)
class Forfeit:
    player: int
    type: Literal["forfeit"] = "forfeit"


@dataclass(frozen=True, slots=True)
class Lapse:
    type: Literal["lapse"] = "lapse"


Action = Join | Sponsor | Start | Enlist | Bet | CallOff | Withdraw | Ready | Choose | Pose | Forfeit | Lapse
