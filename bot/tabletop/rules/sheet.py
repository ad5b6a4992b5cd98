"""A character sheet as it is stored and exported. Its game system derives everything else from it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.career import Career
from bot.tabletop.rules.profile import Attack
from bot.tabletop.rules.scores import Species

MAX_XP_OR_GOLD = 10**9

Bonus = int | Literal["proficient", "expertise"]
"""A number is the whole bonus. The words follow the score and the proficiency bonus as those change."""


class Origin(StrEnum):
    """Where a sheet's scores came from."""

    ROLLED = "rolled"
    REARRANGED = "rearranged"
    """The rolled numbers, in another order."""
    EDITED = "edited"
    TYPED = "typed"
    IMPORTED = "imported"


@dataclass(frozen=True)
class Counter:
    name: str
    most: int
    left: int


@dataclass(frozen=True)
class Block:
    """What a stat block stated. `None` is derived from the rest. Stored as JSON, so a new field needs a default."""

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


@dataclass(frozen=True)
class Sheet:
    """Stored as JSON, so a new field needs a default."""

    method: str
    """The name of the method that gave the scores."""
    scores: dict[Ability, int]
    species: Species | None = None
    wounds: int = 0
    """Hit points lost. In a system with negative hit points, this can exceed the maximum."""
    xp: int = 0
    gold: int = 0
    tirae: Career | None = None
    """Only with a species, and only once the build has begun."""
    origin: Origin = Origin.ROLLED
    block: Block | None = None
    """Only without a species."""


@dataclass(frozen=True)
class Character:
    id: int
    name: str
    sheet: Sheet
    active: bool
    rolled_at: int
    rerolls: int
    other_rolls: int
    """By the same owner under any other name, deleted characters included."""
