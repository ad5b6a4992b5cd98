"""What a generic sheet holds besides its scores."""

from dataclasses import dataclass, field
from typing import Literal

from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.profile import Attack

Bonus = int | Literal["proficient", "expertise"]
"""A number is the whole bonus. The words follow the score and the proficiency bonus as those change."""


@dataclass(frozen=True)
class Counter:
    name: str
    most: int
    left: int


@dataclass(frozen=True)
class Block:
    """Only what was stated: `None` is worked out from the rest. Stored as JSON, so a new field needs a default."""

    level: int | None = None
    max_hp: int | None = None
    hp_dice: str = ""
    defense: int | None = None
    proficiency: int | None = None
    initiative: int | None = None
    saves: dict[Ability, Bonus] = field(default_factory=dict)
    skills: dict[str, Bonus] = field(default_factory=dict)
    attacks: tuple[Attack, ...] = ()
    resists: tuple[str, ...] = ()
    immune: tuple[str, ...] = ()
    vulnerable: tuple[str, ...] = ()
    counters: tuple[Counter, ...] = ()
    notes: tuple[str, ...] = ()
