"""Experience and gold, and how a party shares them."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.registry import system_of

XP_PER_HIT_DIE = 100


class Goal(StrEnum):
    MINOR = "minor"
    MAJOR = "major"


@dataclass(frozen=True)
class Award:
    """Less than nothing takes away."""

    xp: int = 0
    gold: int = 0
    hit_dice: int = 0
    goal: Goal | None = None
    each: bool = False
    """Everyone gets all of it, instead of a share."""


class Share(NamedTuple):
    xp: int
    gold: int


class Division(NamedTuple):
    goal_xp: int
    share: Share
    left_over: Share


def divide(award: Award, heads: int, rng: Rng) -> Division:
    goal_xp = rng(100) * (10 if award.goal is Goal.MAJOR else 1) if award.goal else 0
    xp = award.xp + award.hit_dice * XP_PER_HIT_DIE + goal_xp
    ways = 1 if award.each else heads
    # Towards zero, so that taking an amount back undoes giving it.
    share = Share(int(xp / ways), int(award.gold / ways))
    return Division(goal_xp, share, Share(xp - share.xp * ways, award.gold - share.gold * ways))


def due(sheet: Sheet, share: Share) -> Share:
    """Adds the experience that the gold earns, if any. Losing gold costs no experience."""
    return Share(share.xp + max(share.gold, 0) * system_of(sheet).xp_per_gold, share.gold)


def paid(sheet: Sheet, share: Share) -> Sheet:
    return replace(sheet, xp=sheet.xp + share.xp, gold=sheet.gold + share.gold)
