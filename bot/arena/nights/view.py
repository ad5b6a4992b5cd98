"""A night as anyone may know it."""

from dataclasses import dataclass
from enum import Enum, auto

from bot.arena.fighters.rules import Fighter
from bot.arena.nights.repo import Night
from bot.arena.nights.rules import Contender, FightList
from bot.arena.rules.ruleset import Ruleset
from bot.arena.venues.rings import RingView
from bot.core.errors import Refusal


class Hour(Enum):
    GATHERING = auto()
    OPEN = auto()
    LAST_CALL = auto()
    """No new fight starts, unless a host calls it."""
    CLOSING = auto()
    """The time is up, and the last fights play on."""
    OVER = auto()


@dataclass(frozen=True)
class NightView:
    id: int
    rules: Ruleset
    hour: Hour
    opens_at: int
    last_call: int
    ends_at: int
    fights: FightList
    rings: list[RingView]
    channel_id: int | None
    has_role: bool


def last_call_of(night: Night, rules: Ruleset) -> int:
    return night.ends_at - (0 if night.fights.conditions.late_fights else rules.timers.last_call)


def hour_of(night: Night, rules: Ruleset, now: int) -> Hour:
    if now >= night.ends_at:
        return Hour.OVER if night.reported else Hour.CLOSING
    if now < night.opens_at:
        return Hour.GATHERING
    return Hour.OPEN if now < last_call_of(night, rules) else Hour.LAST_CALL


def require_list_open(night: Night, rules: Ruleset, now: int) -> None:
    if hour_of(night, rules, now) is Hour.LAST_CALL:
        raise Refusal(
            f"The night ends in {-((now - night.ends_at) // 60)} min, so its list takes no new fights. "
            "Sparring is still open (/arena spar)."
        )


def contender(fighter: Fighter) -> Contender:
    return Contender(fighter.owner_id, fighter.id, fighter.name, fighter.rank_points)
