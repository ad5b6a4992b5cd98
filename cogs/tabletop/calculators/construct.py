"""/calc construct, and the controls on its card."""

from dataclasses import dataclass, replace

from discord import app_commands
from discord.app_commands import Choice, Range

from bot.tabletop.calculators.construct.build import (
    MAX_HIT_DICE,
    MAX_LEVELS,
    NUMERALS,
    SLOT_MENUS,
    Build,
    cost_of,
    read_slots,
)
from bot.tabletop.calculators.construct.catalogue import Asset
from cogs.core.cards import reply
from cogs.core.client import Interaction
from cogs.core.controls import all_picked
from cogs.core.feature import Feature, route
from cogs.core.pages import turn_page
from cogs.tabletop.calculators import construct_cards
from cogs.tabletop.calculators.construct_cards import Tab
from cogs.tabletop.calculators.group import SHARE, group


@dataclass
class Constructs(Feature):
    @group.command(description="Build an astral construct, and check it against the rules (D&D 3.0)")
    @app_commands.describe(
        level="The manifester level. Default: the lowest that the power allows",
        power="Which astral construct power",
        hit_dice="The construct's Hit Dice",
        slots="Its abilities from each menu, with any that feats add, such as 2B or 1A 1C",
        share=SHARE,
    )
    @app_commands.choices(power=[Choice(name=numeral, value=power) for power, numeral in enumerate(NUMERALS, 1)])
    async def construct(
        self,
        interaction: Interaction,
        level: Range[int, 1, MAX_LEVELS] | None = None,
        power: int = 1,
        hit_dice: Range[int, 1, MAX_HIT_DICE] | None = None,
        slots: str | None = None,
        share: bool = False,
    ) -> None:
        build = Build(level or cost_of(power), power, hit_dice or 1, read_slots(slots or "1A"))
        tab = Tab.ABILITIES if hit_dice and slots else Tab.BASE
        await reply(interaction, construct_cards.builder(build, tab), private=not share)

    @route(construct_cards.OPEN)
    async def open_builder_tab(self, interaction: Interaction, tab: str, packed: str) -> None:
        await turn_page(interaction, construct_cards.builder(construct_cards.unpack(packed), Tab(tab)))

    @route(construct_cards.SET)
    async def change_build(self, interaction: Interaction, tab: str, field: str, packed: str) -> None:
        build = _changed(construct_cards.unpack(packed), field, all_picked(interaction))
        await turn_page(interaction, construct_cards.builder(build, Tab(tab)))


def _changed(build: Build, field: str, values: list[str]) -> Build:
    match field:
        case "level":
            return replace(build, level=int(values[0]))
        case "power":
            return replace(build, power=int(values[0]))
        case "hd":
            return replace(build, hit_dice=int(values[0]))
        case "A" | "B" | "C":
            slots = dict(zip(SLOT_MENUS, build.slots, strict=True)) | {field: int(values[0])}
            return replace(build, slots=tuple(slots.values()))
        case "assets":
            return replace(build, assets=Asset(sum(map(int, values))))
        case "infused":
            return replace(build, infused=int(values[0]))
        case "remove":
            return build.removing(values[0])
    return build.adding(values[0])
