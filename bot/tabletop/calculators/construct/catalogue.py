"""The abilities, feats and items to choose from."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag
from functools import cache
from importlib import resources
from typing import Any, NamedTuple

MENUS = "ABCD"
POINTS = {"A": 1, "B": 2, "C": 4, "D": 8}
"""What an ability of each menu costs, both to learn and in slots."""


@dataclass(frozen=True, eq=False)
class Ability:
    code: str
    menu: str
    name: str
    effect: str
    most: int = 1
    """How often it may be picked, or 0 for no limit."""
    per_pair_of_arms: bool = False
    needs: str = ""
    excludes: str = ""
    hit_points: float = 0
    """For each Hit Die."""
    reduction: Sequence[int] = ()
    """The damage stopped, and the weapon bonus that gets through."""


class Item(NamedTuple):
    name: str
    effect: str
    price: int | None = None
    manifester_level: int | None = None
    made_with: str = ""


class Asset(Flag):
    """A feat or worn item of the manifester. Buttons store the values, so none is ever renumbered."""

    AUGMENT = 1 << 0
    ADVANCED = 1 << 1
    ECTO = 1 << 2
    EXTENDED = 1 << 3
    ENHANCED = 1 << 4
    AMULET = 1 << 5
    GLOVES = 1 << 6


class AssetInfo(NamedTuple):
    name: str
    effect: str
    level: int = 1
    needs: Asset = Asset(0)


ASSETS = {
    Asset.AUGMENT: AssetInfo("Augment Construction", "Opens the way to other feats"),
    Asset.ADVANCED: AssetInfo("Advanced Construction", "Learn these abilities: 2 points a level", needs=Asset.AUGMENT),
    Asset.ECTO: AssetInfo("Ecto Manipulation", "Trade two abilities for one of the next menu", 3, Asset.AUGMENT),
    Asset.EXTENDED: AssetInfo("Extended Construction", "Lasts a minute a level", 3, Asset.AUGMENT | Asset.ECTO),
    Asset.ENHANCED: AssetInfo("Enhanced Construction", "1d3 lesser constructs come too", 6),
    Asset.AMULET: AssetInfo("Amulet of Advanced Construction", "Teaches four of Menu A, two of B or one of C"),
    Asset.GLOVES: AssetInfo("Gloves of Ecto Manipulation", "Trade abilities without the feat"),
}


@cache
def abilities() -> dict[str, Ability]:
    """By code, in the order of the menus."""
    return {row["code"]: Ability(**row) for row in _tables()["abilities"]}


def items() -> list[Item]:
    return [Item(**row) for row in _tables()["items"]]


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
