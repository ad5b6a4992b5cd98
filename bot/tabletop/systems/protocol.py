"""What the tabletop code asks of a game system."""

from enum import Enum, auto
from typing import Protocol

from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.profile import Profile
from bot.tabletop.rules.sheet import Sheet


class Fall(Enum):
    """What damage does to a combatant that it leaves at or below 0 hit points."""

    DEAD = auto()
    KILLED_OUTRIGHT = auto()
    """Dead of massive damage, with no death saves."""
    DEATH_SAVES = auto()
    UNCONSCIOUS = auto()
    SAVE_OR_BLEED = auto()
    """One fortitude save decides between stable and bleeding to death."""


class GameSystem(Protocol):
    """The rules of one game. Every method is pure, and takes only sheets of this system."""

    abilities: tuple[Ability, ...]
    """In the order in which they are rolled and shown."""
    check_die: int
    """The sides of the die for a check that names neither a difficulty nor a chance. Saves always use a d20."""
    has_critical_hits: bool
    """A natural 20 always hits and rolls its damage dice twice, and a natural 1 always misses."""
    has_negative_hp: bool
    xp_per_gold: int
    """Experience for each gold piece that the DM awards."""

    def modifier(self, score: int) -> int: ...

    def profile(self, sheet: Sheet) -> Profile:
        """The numbers that checks and combat use."""

    def next_level_xp(self, sheet: Sheet) -> int | None:
        """The total experience that earns the next level. None if experience earns no further level."""

    def fall(self, hp: int, max_hp: int, *, is_monster: bool) -> Fall:
        """`hp` is what the damage left, before any floor at 0."""
