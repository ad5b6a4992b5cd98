"""The six abilities, and what a score in one is worth."""

from enum import StrEnum


class Ability(StrEnum):
    STR = "str"
    DEX = "dex"
    CON = "con"
    INT = "int"
    WIS = "wis"
    CHA = "cha"


class Species(StrEnum):
    """A character with a species follows the Tirae house rules. One without is generic, for any d20 game."""

    HUMAN = "human"
    LIZARDFOLK = "lizardfolk"
    ELF = "elf"


def abilities(species: Species | None) -> tuple[Ability, ...]:
    """In the order in which they are rolled and shown. Tirae puts constitution second."""
    if species is None:
        return tuple(Ability)
    return Ability.STR, Ability.CON, Ability.DEX, Ability.INT, Ability.WIS, Ability.CHA


def modifier(score: int, species: Species | None) -> int:
    if species is None:
        return (score - 10) // 2
    # Tirae's zero covers 9 to 12. From there each step is two points, with no end either way.
    return (score - 9) // 2 if score <= 10 else (score - 11) // 2
