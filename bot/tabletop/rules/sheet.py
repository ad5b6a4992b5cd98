"""What the rules know of a character."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from bot.tabletop.rules.abilities import Ability, Species, abilities
from bot.tabletop.rules.methods import Method
from bot.tabletop.rules.scores import Score
from bot.tabletop.systems.generic.block import Block
from bot.tabletop.systems.tirae.career import Career

MAX_XP_OR_GOLD = 10**9


class Origin(StrEnum):
    """Where a sheet's scores came from."""

    ROLLED = "rolled"
    REARRANGED = "rearranged"
    """The rolled numbers, in another order."""
    EDITED = "edited"
    TYPED = "typed"
    IMPORTED = "imported"


@dataclass(frozen=True)
class Sheet:
    """Stored as a JSON document. A new field needs a default, so that older sheets still load."""

    # The name of the method that gave the scores.
    method: str
    scores: dict[Ability, int]
    species: Species | None = None
    wounds: int = 0
    """Hit points lost. A Tirae character can lose more than all."""
    xp: int = 0
    gold: int = 0
    tirae: Career | None = None
    """Only with a species, and only once the build has begun."""
    origin: Origin = Origin.ROLLED
    block: Block | None = None

    @classmethod
    def rolled(cls, method: Method, scores: Sequence[Score]) -> Self:
        values = (score.value for score in scores)
        return cls(method.name, dict(zip(abilities(method.species), values, strict=True)), method.species)
