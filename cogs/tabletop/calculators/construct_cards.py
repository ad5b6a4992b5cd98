"""The construct builder's card, and how its controls remember the build."""

from collections.abc import Callable, Iterator
from enum import StrEnum

from discord import ButtonStyle

from bot.tabletop.calculators import construct
from bot.tabletop.calculators.construct import NUMERALS, SLOT_MENUS, Ability, Asset, Build, Item
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, address, button, menu
from cogs.core.text import counted, listed, paragraphs
from cogs.tabletop.calculators.cards import number_menu

SET, OPEN = "calc.construct", "calc.construct.tab"
_EDITION = "D&D 3.0 psionics"


class Tab(StrEnum):
    BASE = "base"
    FEATS = "feats"
    ABILITIES = "abilities"
    ITEMS = "items"


def pack(build: Build) -> str:
    numbers = build.level, build.power, build.hit_dice, build.assets.value, build.infused, *build.slots
    return ",".join(map(str, (*numbers, build.picks)))


def unpack(packed: str) -> Build:
    *numbers, picks = packed.split(",")
    level, power, hit_dice, assets, infused, *slots = map(int, numbers)
    return Build(level, power, hit_dice, tuple(slots), Asset(assets), infused, picks)


def builder(build: Build, tab: Tab) -> Card:
    tabs = [
        button(each.title(), address(OPEN, each, pack(build)), ButtonStyle.primary if each is tab else ButtonStyle.grey)
        for each in Tab
    ]
    if tab is Tab.ITEMS:
        return Card(
            paragraphs(*map(_item, construct.items())), title="Astral construct items", footer=_EDITION, rows=[tabs]
        )
    broken = construct.violations(build)
    menus = {Tab.BASE: _base_menus, Tab.FEATS: _feat_menus, Tab.ABILITIES: _ability_menus}[tab](build)
    return Card(
        paragraphs(
            "\n".join(_figures(build)),
            "\n".join(_ability(ability, times, build) for ability, times in build.chosen.items()),
            "\n".join(_budgets(build)),
            "\n".join(f"❌ {violation}" for violation in broken) or ("✅ This build is legal." if build.picks else ""),
            "Copy the Hit Dice and slots from the construct's own entry, then press **Abilities**."
            if tab is Tab.BASE
            else "",
        ),
        title=f"Astral construct {NUMERALS[build.power - 1]}",
        colour=Colour.PLAY if broken else Colour.GOOD,
        footer=f"{_EDITION} · manifester level {build.level}",
        rows=[*([control] for control in menus), tabs],
    )


def _figures(build: Build) -> Iterator[str]:
    rounded = ", rounded down" if build.hit_points < build.hit_dice * build.hit_points_per_die else ""
    yield f"**{build.hit_points} hp** = {build.hit_dice} HD × {build.hit_points_per_die:g}{rounded}"
    if build.reduction:
        yield "**Damage reduction {}/+{}**".format(*build.reduction)
    if resistance := build.power_resistance:
        yield f"**Power resistance {resistance}** = {build.hit_dice} HD + {resistance - build.hit_dice}"
    yield f"**Lasts {counted(*build.duration)}**, one a level"
    if build.best_extra:
        yield f"**1d3 extra constructs**, up to {NUMERALS[build.best_extra - 1]}"
    elif Asset.ENHANCED in build.assets:
        yield "**No extra constructs** below astral construct III"
    yield f"**Metapsionic cap {build.metapsionic_cap}** = {_cap_formula(build)}"
    spare = max(build.metapsionic_cap - build.power_points, 0)
    yield f"Costs {counted(build.power_points, 'power point')}, with {spare} to spare under the cap"


def _cap_formula(build: Build) -> str:
    if not build.infused:
        return f"level {build.level} − 1"
    if build.metapsionic_cap == 2 * build.base_cap:
        return f"2 × {build.base_cap}, the most allowed"
    return f"level {build.level} + 2 × {build.infused} Infused"


def _ability(ability: Ability, times: int, build: Build) -> str:
    has_better_hit_points = 0 < ability.hit_points < build.hit_points_per_die
    has_better_reduction = bool(ability.reduction) and tuple(ability.reduction) < build.reduction
    effect = "Wasted beside a better one" if has_better_hit_points or has_better_reduction else ability.effect
    if ability.per_pair_of_arms and times == 1 and build.times("Extra Arms"):
        effect += " (one pair of arms)"
    return f"`{ability.menu}` **{ability.name}{f' ×{times}' if times > 1 else ''}**: {effect}"


def _budgets(build: Build) -> Iterator[str]:
    slots = listed([f"{count}{name}" for name, count in zip(SLOT_MENUS, build.slots, strict=True) if count])
    yield "Slots, {}: **{} of {}** points".format(slots or "none", *construct.slot_budget(build))
    if Asset.ADVANCED in build.assets:
        beside = ", beside the amulet" if Asset.AMULET in build.assets else ""
        yield "Learning: **{} of {}** points{}".format(*construct.learning_budget(build), beside)
    yield "-# Points: A is 1, B 2, C 4 and D 8."


def _item(item: Item) -> str:
    price = f"{item.price:,} gp" if item.price else "The source gives no price"
    making = f"\n-# Manifester level {item.manifester_level}. Made with {item.made_with}." if item.made_with else ""
    return f"**{item.name}**\n{price}. {item.effect}{making}"


def _id(build: Build, tab: Tab, field: str) -> str:
    return address(SET, tab, field, pack(build))


def _base_menus(build: Build) -> Iterator[Control]:
    def number(field: str, least: int, most: int, current: int, label: Callable[[int], str]) -> Control:
        return number_menu(label(current), _id(build, Tab.BASE, field), range(least, most + 1), current, label)

    yield number("level", 1, construct.MAX_MANIFESTER_LEVEL, build.level, "Manifester level {}".format)
    yield number("power", 1, len(NUMERALS), build.power, lambda power: f"Astral construct {NUMERALS[power - 1]}")
    yield number("hd", 1, construct.MAX_HIT_DICE, build.hit_dice, "Hit Dice: {}".format)
    for name, count in zip(SLOT_MENUS, build.slots, strict=True):
        yield number(name, 0, construct.MAX_SLOTS, count, f"Menu {name} slots: {{}}".format)


def _feat_menus(build: Build) -> Iterator[Control]:
    options = [
        Option(str(key.value), info.name, info.effect, key in build.assets) for key, info in construct.ASSETS.items()
    ]
    yield menu("Feats and worn items", _id(build, Tab.FEATS, "assets"), options, min_values=0, max_values=len(options))
    yield number_menu(
        "Infused Construction",
        _id(build, Tab.FEATS, "infused"),
        range(construct.MAX_INFUSED + 1),
        build.infused,
        lambda times: f"Infused Construction ×{times}" if times else "No Infused Construction",
    )


def _ability_menus(build: Build) -> Iterator[Control]:
    for name in construct.MENUS:
        options = [
            Option(each.code, each.name, _option_description(each))
            for each in construct.abilities().values()
            if each.menu == name
        ]
        yield menu(f"Add from Menu {name}", _id(build, Tab.ABILITIES, f"add{name}"), options)
    if build.picks:
        options = [Option(ability.code, f"Remove {ability.name}") for ability in build.chosen]
        yield menu("Remove an ability", _id(build, Tab.ABILITIES, "remove"), options)


def _option_description(ability: Ability) -> str:
    needs = f"Needs {ability.needs}" if ability.needs else ""
    excludes = f"Not with {ability.excludes}" if ability.excludes else ""
    limit = f"Up to {ability.most} times" if ability.most > 1 else ""
    return ". ".join(filter(None, [needs, excludes, limit, ability.effect]))
