"""/calc item."""

from dataclasses import dataclass

from discord import app_commands

from bot.core.names import tidy
from bot.tabletop.calculators.magic_items.pricing import price
from bot.tabletop.calculators.magic_items.reading import TWO_ENDS, read
from bot.tabletop.calculators.magic_items.words import MAX_LENGTH, completions
from cogs.core.cards import reply
from cogs.core.client import Interaction
from cogs.core.feature import Feature
from cogs.tabletop.calculators.completions import MAX_CHOICE_LENGTH, that_fit
from cogs.tabletop.calculators.group import SHARE, group
from cogs.tabletop.calculators.item_card import price_card

EXAMPLES = (
    "+2 cold iron keen longsword",
    "+1 mithral chain shirt of silent moves",
    TWO_ENDS,
    "+1 composite longbow (+3 Str)",
    "20 +1 undead bane arrows",
    "+1 [collision: +2 CL 6] [katana: weapon 400 gp]",
)


async def suggest_descriptions(_: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    if not typed.strip():
        return that_fit(EXAMPLES)
    if len(typed) > MAX_CHOICE_LENGTH:
        return []
    return that_fit(completions(typed))


@dataclass
class ItemPrices(Feature):
    @group.command(description="Price a magic weapon, armour or shield (D&D 3.5)")
    @app_commands.describe(description="Such as: +2 cold iron keen longsword, or +1/+1 dire flail", share=SHARE)
    @app_commands.autocomplete(description=suggest_descriptions)
    async def item(
        self, interaction: Interaction, description: app_commands.Range[str, 1, MAX_LENGTH], share: bool = False
    ) -> None:
        await reply(interaction, price_card(price(read(tidy(description)))), private=not share)
