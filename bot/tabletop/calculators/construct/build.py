"""A manifester's choices, legal or not, and the figures that follow from them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Self

from bot.core.errors import Refusal
from bot.tabletop.calculators.construct.catalogue import Ability, Asset, abilities
from bot.tabletop.calculators.inputs import normalize, require_between

MAX_MANIFESTER_LEVEL = 40
MAX_HIT_DICE = 60
MAX_INFUSED = 20
MAX_SLOTS = 9
MAX_PICKS = 40
MAX_ABILITIES = 20
SLOT_MENUS = "ABC"
"""Menu D is reached only by trading."""
NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")

_USUAL_HIT_POINTS = 5.5
_SLOT = re.compile(r"(?:(\d{1,2}) ?[x×]? ?)?(?:menu )?([abc])(?:[ ,+]|\band\b)*", re.ASCII)


def read_slots(typed: str) -> tuple[int, ...]:
    """Parse text such as `2B` or `1 A, 2 C` into the number of slots in each of `SLOT_MENUS`."""
    text = normalize(typed)
    if not text or _SLOT.sub("", text):
        raise Refusal("Give slots of menus A to C, such as 2B or 1A 1C. Menu D is reached by Ecto Manipulation.")
    slots = Counter[str]()
    for count, menu in _SLOT.findall(text):
        slots[menu.upper()] += int(count or 1)
    return tuple(slots[menu] for menu in SLOT_MENUS)


def cost_of(power: int) -> int:
    """In power points. It is also the lowest manifester level that can pay for the power."""
    return 2 * power - 1


@dataclass(frozen=True)
class Build:
    level: int = 1
    """The manifester's."""
    power: int = 1
    """6 for astral construct VI."""
    hit_dice: int = 1
    slots: tuple[int, ...] = (1, 0, 0)
    assets: Asset = Asset.AUGMENT | Asset.ADVANCED
    infused: int = 0
    """How often Infused Construction was taken."""
    picks: str = ""
    """An ability's code for each time that it was picked."""

    def __post_init__(self) -> None:
        require_between("The manifester level", self.level, 1, MAX_MANIFESTER_LEVEL)
        require_between("The power's level", self.power, 1, len(NUMERALS))
        require_between("Hit Dice", self.hit_dice, 1, MAX_HIT_DICE)
        require_between("Infused Construction", self.infused, 0, MAX_INFUSED)
        for count in self.slots:
            require_between("A menu's slots", count, 0, MAX_SLOTS)
        if len(self.picks) > MAX_PICKS or len(set(self.picks)) > MAX_ABILITIES:
            raise Refusal(f"I can hold {MAX_PICKS} picks of {MAX_ABILITIES} abilities. Remove one first.")

    def adding(self, code: str) -> Self:
        return replace(self, picks=self.picks + code)

    def removing(self, code: str) -> Self:
        return replace(self, picks=self.picks.replace(code, "", 1))

    @property
    def chosen(self) -> dict[Ability, int]:
        return {ability: self.picks.count(code) for code, ability in abilities().items() if code in self.picks}

    def times(self, name: str) -> int:
        return sum(count for ability, count in self.chosen.items() if ability.name == name)

    @property
    def hit_points_per_die(self) -> float:
        return max([_USUAL_HIT_POINTS, *(ability.hit_points for ability in self.chosen)])

    @property
    def hit_points(self) -> int:
        return int(self.hit_dice * self.hit_points_per_die)

    @property
    def reduction(self) -> tuple[int, ...]:
        return max((tuple(ability.reduction) for ability in self.chosen), default=())

    @property
    def power_resistance(self) -> int:
        times = self.times("Power Resistance")
        return self.hit_dice + 5 * times if times else 0

    @property
    def duration(self) -> tuple[int, str]:
        return self.level, "minute" if Asset.EXTENDED in self.assets else "round"

    @property
    def best_extra(self) -> int:
        """The highest level of Enhanced Construction's 1d3 constructs, or 0 if none come."""
        return max(self.power - 2, 0) if Asset.ENHANCED in self.assets else 0

    @property
    def power_points(self) -> int:
        return cost_of(self.power)

    @property
    def base_cap(self) -> int:
        return self.level - 1

    @property
    def metapsionic_cap(self) -> int:
        return min(self.level + 2 * self.infused, 2 * self.base_cap) if self.infused else self.base_cap
