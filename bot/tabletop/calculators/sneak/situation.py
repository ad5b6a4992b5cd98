"""All that is known about an attack. Buttons store the enums' values, so none is ever renumbered."""

import re
from dataclasses import dataclass
from enum import Flag, IntEnum
from typing import NamedTuple, Self

from bot.core.errors import Refusal
from bot.tabletop.calculators.bounds import require_between
from bot.tabletop.calculators.typed import spelled_plainly

MAX_LEVELS = 40
MAX_DICE = 40
MAX_HITS = 10
MAX_MULTIPLIER = 6
MAX_REDUCTION = 100
MAX_SNIPER_LEVELS = 5

_DAMAGE = re.compile(r"(?:(\d{1,2})? ?d ?(\d{1,3})(?: ?([+-] ?\d{1,3}))?|(\d{1,3}))", re.ASCII)


class Attack(IntEnum):
    MELEE = 0
    UNARMED = 1
    RANGED = 2
    RANGED_PAST_30 = 3
    RAY = 4
    RAY_PAST_30 = 5
    RAY_PAST_60 = 6


class Fact(Flag):
    NONE = 0
    ALLY_OPPOSITE = 1 << 0
    UNSEEN_ALLY_OPPOSITE = 1 << 1
    INVISIBLE = 1 << 2
    GREATER_INVISIBILITY = 1 << 3
    FLAT_FOOTED = 1 << 4
    BLIND = 1 << 5
    GRAPPLED = 1 << 6
    HELD = 1 << 7
    HELPLESS = 1 << 8
    INCAPACITATED = 1 << 9
    PINNED = 1 << 10
    STUNNED = 1 << 11
    CLIMBING = 1 << 12
    IMMUNE = 1 << 13
    CONCEALED = 1 << 14
    BLINDSIGHT = 1 << 15
    UNCANNY_DODGE = 1 << 16
    IMPROVED_UNCANNY_DODGE = 1 << 17


class Damage(NamedTuple):
    """What a weapon or ray deals by itself. With no dice, it was rolled at the table."""

    dice: int
    sides: int
    bonus: int

    @classmethod
    def read(cls, typed: str) -> Self:
        found = _DAMAGE.fullmatch(spelled_plainly(typed))
        if found and found[4]:
            return cls(0, 0, int(found[4]))
        if found and 1 <= (dice := int(found[1] or 1)) <= MAX_DICE and 2 <= (sides := int(found[2])) <= 100:
            return cls(dice, sides, int((found[3] or "0").replace(" ", "")))
        raise Refusal(f"Give the damage as up to {MAX_DICE} dice, such as 1d6+2, or as a number up to 999.")

    def __str__(self) -> str:
        if not self.dice:
            return str(self.bonus)
        return f"{self.dice}d{self.sides}" + (f"{self.bonus:+}" if self.bonus else "")


@dataclass(frozen=True)
class Situation:
    attack: Attack = Attack.MELEE
    facts: Fact = Fact.NONE
    level: int = 1
    """The attacker's levels in classes that grant sneak attack."""
    target_level: int = 0
    """The target's levels in classes that grant uncanny dodge, or 0 if they are not known."""
    dice: int = 0
    """The attacker's sneak attack dice, or 0 for those of a rogue."""
    sniper: int = 0
    """Levels of spellwarp sniper."""
    hits: int = 1
    multiplier: int = 1
    """Of the first hit, for a critical or a charge."""
    reduction: int = 0
    damage: Damage | None = None

    def __post_init__(self) -> None:
        require_between("The attacker's level", self.level, 1, MAX_LEVELS)
        require_between("The target's level", self.target_level, 0, MAX_LEVELS)
        require_between("The number of dice", self.dice, 0, MAX_DICE)
        require_between("A spellwarp sniper's level", self.sniper, 0, MAX_SNIPER_LEVELS)
        require_between("The number of hits", self.hits, 1, MAX_HITS)
        require_between("The multiplier", self.multiplier, 1, MAX_MULTIPLIER)
        require_between("Damage reduction", self.reduction, 0, MAX_REDUCTION)
        if self.damage is None and (self.multiplier > 1 or self.reduction):
            raise Refusal("A multiplier or damage reduction needs the weapon's damage too, such as damage: 1d6+2.")

    @property
    def sneak_dice(self) -> int:
        return self.dice or (self.level + 1) // 2

    @property
    def is_ray(self) -> bool:
        return self.attack in (Attack.RAY, Attack.RAY_PAST_30, Attack.RAY_PAST_60)

    def has(self, any_of: Fact) -> bool:
        return bool(self.facts & any_of)
