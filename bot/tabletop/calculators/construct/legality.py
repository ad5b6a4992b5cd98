"""The rules that a build can break."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bot.tabletop.calculators.construct.build import NUMERALS, SLOT_MENUS, Build
from bot.tabletop.calculators.construct.catalogue import ASSETS, MENUS, POINTS, Asset

_AMULET_HOLDS = {"A": 4, "B": 2, "C": 1}


class Budget(NamedTuple):
    """In points: an ability of Menu A is worth one."""

    spent: int
    available: int


def violations(build: Build) -> list[str]:
    return [
        *_manifester_violations(build),
        *_ability_violations(build),
        *_slot_violations(build),
        *_learning_violations(build),
    ]


def slot_budget(build: Build) -> Budget:
    spent = sum(POINTS[ability.menu] * times for ability, times in build.chosen.items())
    return Budget(spent, sum(POINTS[menu] * count for menu, count in zip(SLOT_MENUS, build.slots, strict=True)))


def learning_budget(build: Build) -> Budget:
    """An ability is learned once, however often it is picked. An amulet is taken to hold what helps most."""
    learned = Counter(ability.menu for ability in build.chosen)
    spent = sum(POINTS[menu] * count for menu, count in learned.items())
    if Asset.AMULET in build.assets:
        spent -= max(POINTS[menu] * min(learned[menu], most) for menu, most in _AMULET_HOLDS.items())
    return Budget(spent, 2 * build.level if Asset.ADVANCED in build.assets else 0)


def _manifester_violations(build: Build) -> Iterator[str]:
    if build.level < build.power_points:
        yield f"Astral construct {NUMERALS[build.power - 1]} needs manifester level {build.power_points}."
    for asset in build.assets:
        info = ASSETS[asset]
        lacking = [f"manifester level {info.level}"] if build.level < info.level else []
        lacking += [ASSETS[feat].name for feat in info.needs & ~build.assets]
        if lacking:
            yield f"{info.name} needs {' and '.join(lacking)}."


def _ability_violations(build: Build) -> Iterator[str]:
    for ability, times in build.chosen.items():
        if ability.per_pair_of_arms:
            if times > (2 if build.times("Extra Arms") else 1):
                yield f"{ability.name} can be picked once, or twice with Extra Arms."
        elif 0 < ability.most < times:
            limit = "once" if ability.most == 1 else f"{ability.most} times"
            yield f"{ability.name} can be picked only {limit}."
        if ability.needs and not build.times(ability.needs):
            yield f"{ability.name} needs {ability.needs}."
        if ability.excludes and build.times(ability.excludes):
            yield f"{ability.name} cannot go with {ability.excludes}."


def _slot_violations(build: Build) -> Iterator[str]:
    spent, available = slot_budget(build)
    if spent > available:
        yield f"Too few slots: the abilities take {spent} points, and the slots hold {available}."
    elif not build.assets & (Asset.ECTO | Asset.GLOVES) and (menu := _menu_to_trade_up_to(build)):
        yield f"Trading slots up to Menu {menu} needs Ecto Manipulation, or its gloves."


def _menu_to_trade_up_to(build: Build) -> str | None:
    """The highest menu that is short of slots, when each unused slot splits into two of the menu below."""
    slots = dict(zip(SLOT_MENUS, build.slots, strict=True))
    spare = 0
    for menu in reversed(MENUS):
        used = sum(times for ability, times in build.chosen.items() if ability.menu == menu)
        spare = 2 * spare + slots.get(menu, 0) - used
        if spare < 0:
            return menu
    return None


def _learning_violations(build: Build) -> Iterator[str]:
    spent, available = learning_budget(build)
    if spent <= available:
        return
    if Asset.ADVANCED in build.assets:
        gives = f"Advanced Construction gives {available} at level {build.level}"
        yield f"Learning these takes {spent} points, and {gives}."
    elif Asset.AMULET in build.assets:
        yield "The amulet holds four of Menu A, two of B or one of C. More needs Advanced Construction."
    else:
        yield "These abilities need Advanced Construction, or its amulet."
