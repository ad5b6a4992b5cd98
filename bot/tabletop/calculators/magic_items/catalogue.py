"""The names that a description may use. The figures are those of the 3.5 System Reference Document."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import NamedTuple

from bot.core import names
from bot.tabletop.calculators import tsv
from bot.tabletop.calculators.magic_items.item import Ability, Gear, GearType, Material, Size

GRADES = ("improved", "greater", "light", "moderate", "heavy")
_MATERIAL_ALIASES = {Material.MITHRAL: ["mithril"], Material.SILVER: ["silver", "silvered"]}


class Quality(Enum):
    MASTERWORK = "masterwork"


@dataclass(frozen=True)
class Versions:
    """The abilities of one name: ghost touch is one thing on a weapon and another on armour."""

    abilities: tuple[Ability, ...]

    def on(self, kind: GearType) -> Ability:
        return next((ability for ability in self.abilities if kind in ability.fits), self.abilities[0])


Meaning = Gear | Versions | Material | Size | Quality


class Entry(NamedTuple):
    name: str
    meaning: Meaning
    aliases: list[str]


def key(name: str) -> str:
    """Equal for "half plate armor" and "Half-Plate armour"."""
    return names.key(name).replace("-", "").replace("armor", "armour")


@cache
def entries() -> Mapping[str, Entry]:
    """By the key of every spelling."""
    every = [
        *_gear(),
        *_abilities(),
        *(Entry(material.value, material, _MATERIAL_ALIASES.get(material, [])) for material in Material),
        *(Entry(size.value, size, []) for size in Size),
        Entry("masterwork", Quality.MASTERWORK, ["mw", "mwk"]),
    ]
    return {key(spelling): entry for entry in every for spelling in _spellings(entry)}


def all_names() -> list[str]:
    return list(dict.fromkeys(entry.name for entry in entries().values()))


def _spellings(entry: Entry) -> Iterator[str]:
    for name in (entry.name, *entry.aliases):
        yield name
        grade, _, rest = name.partition(" ")
        if grade in GRADES:
            yield from (f"{rest} ({grade})", f"{rest}, {grade}")
        if isinstance(entry.meaning, Gear) and entry.meaning.kind is GearType.ARMOUR and not name.endswith("armour"):
            yield f"{name} armour"


def _gear() -> Iterator[Entry]:
    for row in tsv.rows("magic_items/gear.tsv"):
        first, _, second = row["damage"].partition("/")
        gear = Gear(
            row["name"],
            GearType(row["kind"]),
            Decimal(row["gp"]),
            Decimal(row["lb"]),
            frozenset(row["traits"].split()),
            (frozenset(first.split()), frozenset((second or first).split())),
        )
        yield Entry(gear.name, gear, tsv.aliases(row))


def _abilities() -> Iterator[Entry]:
    versions: dict[str, tuple[Ability, ...]] = {}
    aliases = {}
    for row in tsv.rows("magic_items/abilities.tsv"):
        ability = Ability(
            row["name"],
            frozenset(map(GearType, row["fits"].split())),
            int(row["bonus"]),
            Decimal(row["gp"]),
            int(row["level"]),
            tuple(row["needs"].split()),
            row["listed for"],
            row["family"],
        )
        versions[ability.name] = (*versions.get(ability.name, ()), ability)
        aliases[ability.name] = tsv.aliases(row)
    for foe in tsv.rows("magic_items/foes.tsv"):
        name = f"{foe['name']} bane"
        versions[name] = (replace(versions["bane"][0], name=name),)
        aliases[name] = [f"bane {foe['name']}", f"bane {foe['plural']}"]
    return (Entry(name, Versions(abilities), aliases[name]) for name, abilities in versions.items())
