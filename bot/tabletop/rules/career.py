"""The Tirae part of a stored sheet: what the character has chosen, rolled and spent."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.tabletop.rules.options import GoldScore

MAX_LEVEL = 20
MAX_NAME_LENGTH = 32
"""Of a past, a shaped object, a wonder or a piece of gear."""
MAX_GEAR = 40
MAX_OVERREACHES = 99


class Calling(StrEnum):
    """A character's class."""

    WARRIOR = "warrior"
    SUMMONER = "summoner"
    SHAMAN = "shaman"
    WOODSHAPER = "woodshaper"


@dataclass(frozen=True)
class OutfitRules:
    """The optional rules for starting equipment."""

    intelligence_on_spell_dice: bool = False
    add_dice: bool = False
    gold_score: GoldScore = GoldScore.OFF


@dataclass(frozen=True)
class Outfit:
    """The roll for starting equipment. It is kept, so that starting over gives no second roll."""

    dice: tuple[int, ...]
    """As they fell, highest first."""
    rules: OutfitRules = field(default_factory=OutfitRules)
    set_by_dm: bool = False
    gold_dice: tuple[int, ...] = ()


@dataclass(frozen=True)
class Belongings:
    pack: tuple[str, ...] = ()
    """All that is carried, whether or not it is in use. Two of a kind are listed twice."""
    weapon: str = ""
    off_hand: str = ""
    """A second weapon or a shield."""
    armour: str = ""
    skilled: tuple[str, ...] = ()
    """Weapons besides the simple ones."""


@dataclass(frozen=True)
class Day:
    """The magic used since the last rest."""

    spent: tuple[int, ...] = ()
    """A shaman's daily spells, by level."""
    divined: tuple[str, ...] = ()
    """Those of a summoner's prepared divinations that are gone."""
    overreaches: int = 0


@dataclass(frozen=True)
class Study:
    divination: str
    days_left: int


@dataclass(frozen=True)
class Career:
    """Stored as JSON and exported, so a new field needs a default."""

    calling: Calling | None = None
    level: int = 1
    homeland: str = ""
    past: str = ""
    languages: tuple[str, ...] = ()
    """Besides the native ones."""
    outfit: Outfit | None = None
    belongings: Belongings = field(default_factory=Belongings)
    hit_dice: tuple[int, ...] = ()
    """This level's roll, dropped dice included. The first is made when the starting equipment is taken."""
    spells: tuple[str, ...] = ()
    extra_spells: int = 0
    """How many are known or still to choose beyond the class's number: from spell dice, study and gifts."""
    gifts: tuple[str, ...] = ()
    """The known divinations that have a backdoor."""
    studies: tuple[Study, ...] = ()
    prepared: tuple[str, ...] = ()
    today: Day = field(default_factory=Day)
    objects: tuple[str, ...] = ()
    wonders: tuple[str, ...] = ()
