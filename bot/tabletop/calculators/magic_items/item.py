"""What an item is made up of."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

AMMUNITION_BATCH = 50
"""The pieces of ammunition that are enchanted for the price of one weapon."""


class GearType(StrEnum):
    WEAPON = "weapon"
    ARMOUR = "armour"
    SHIELD = "shield"


class Material(StrEnum):
    ADAMANTINE = "adamantine"
    COLD_IRON = "cold iron"
    DARKWOOD = "darkwood"
    DRAGONHIDE = "dragonhide"
    MITHRAL = "mithral"
    SILVER = "alchemical silver"
    STEEL = "steel"


class Size(StrEnum):
    SMALL = "Small"
    MEDIUM = "Medium"
    LARGE = "Large"


@dataclass(frozen=True)
class Gear:
    """An ordinary Medium item, or one piece of ammunition."""

    name: str
    kind: GearType
    gold: Decimal
    pounds: Decimal | None
    traits: frozenset[str]
    damage: tuple[frozenset[str], frozenset[str]]
    """The types that each end deals. They differ only for some double weapons."""

    @property
    def is_double(self) -> bool:
        return "double" in self.traits

    @property
    def is_ammunition(self) -> bool:
        return "ammunition" in self.traits


@dataclass(frozen=True)
class Ability:
    name: str
    fits: frozenset[GearType]
    bonus: int
    gold: Decimal
    caster_level: int | None
    needs: tuple[str, ...] = ()
    """The item must have one of these traits or types of damage."""
    listed_for: str = ""
    """A trait that the rules' random tables assume, but that the ability's description does not demand."""
    family: str = ""
    """Shared by the grades of one ability."""


@dataclass(frozen=True)
class End:
    """One end of a double weapon, or the whole of anything else."""

    enhancement: int = 0
    abilities: tuple[Ability, ...] = ()
    material: Material | None = None

    @property
    def bonus(self) -> int:
        return self.enhancement + sum(ability.bonus for ability in self.abilities)


@dataclass(frozen=True)
class Item:
    gear: Gear
    ends: tuple[End, ...]
    size: Size = Size.MEDIUM
    count: int = 1
    strength: int = 0
    masterwork: bool = False
    """Asked for by name. Magic and most materials bring it anyway."""

    @property
    def is_magic(self) -> bool:
        return any(end.enhancement for end in self.ends)

    @property
    def name(self) -> str:
        """The description in a standard order, which reads back as the same item if all its parts are known."""
        materials = {end.material for end in self.ends}
        mixed = len(materials) > 1
        ends = [
            [
                f"+{end.enhancement}" if self.is_magic else "",
                *(ability.name for ability in end.abilities),
                (end.material or Material.STEEL) if mixed else "",
            ]
            for end in self.ends
        ]
        words = [
            "masterwork" if self.masterwork and not self.is_magic else "",
            "/".join(filter(None, (" ".join(filter(None, end)) for end in ends))),
            "" if mixed else materials.pop(),
            "" if self.size is Size.MEDIUM else self.size,
            self.gear.name,
            f"(+{self.strength} Str)" if self.strength else "",
            f"({self.count})" if self.gear.is_ammunition else "",
        ]
        return " ".join(filter(None, words))
