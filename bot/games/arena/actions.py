"""All that a player, or the clock, can do to a fight."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from bot.games.arena.fighter import Stats

LONGEST_POSE = 300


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


@dataclass(frozen=True, slots=True)
class Entrant:
    stats: Stats
    specs: tuple[str, ...]
    """The packed items. Powers come with the stats."""
    fighter_id: int | None = None
    gold: int = 0
    entrance: str = ""
    victory: str = ""


@dataclass(frozen=True, slots=True)
class Join:
    player: int
    entrant: Entrant
    unranked: Unranked | None = None
    side: int | None = None
    """A side of one's own when none is given."""
    type: Literal["join"] = "join"


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Decline or cancel before the fight starts, for free."""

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


Action = Join | Withdraw | Ready | Choose | Pose | Forfeit | Lapse
