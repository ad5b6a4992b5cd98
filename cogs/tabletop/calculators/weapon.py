"""/calc weapon."""

from dataclasses import dataclass

from discord import app_commands

from bot.core.errors import Refusal
from bot.core.names import matching
from bot.tabletop.calculators import weapons
from bot.tabletop.calculators.multiplier import MAX_ST, fold, read_damage, read_mult
from cogs.core.cards import Card, reply
from cogs.core.client import Interaction
from cogs.core.feature import Feature, route
from cogs.core.pages import turn_page
from cogs.tabletop.calculators import weapon_cards
from cogs.tabletop.calculators.completions import that_fit
from cogs.tabletop.calculators.group import SHARE, group


async def _suggest_weapons(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """Completes the last name of a list."""
    earlier, comma, last = typed.rpartition(",")
    return that_fit(f"{earlier}, {name}" if comma else name for name in matching(last, weapons.names()))


@dataclass
class WeaponCalculator(Feature):
    @group.command(description="The Fantasy Trip: a weapon's damage and range from its multiplier, or the reverse")
    @app_commands.describe(
        name="A weapon, or several to compare: cutlass, mace, spear",
        mult="A multiplier, such as .2709",
        st="The wielder's ST. Given alone, it ranks every weapon. Default: the weapon's minimum",
        damage="To make a multiplier: dice such as 2d6-1, with the minimum ST as st",
        share=SHARE,
    )
    @app_commands.autocomplete(name=_suggest_weapons)
    async def weapon(
        self,
        interaction: Interaction,
        name: str | None = None,
        mult: str | None = None,
        st: app_commands.Range[int, 1, MAX_ST] | None = None,
        damage: str | None = None,
        share: bool = False,
    ) -> None:
        if damage is None:
            card = _look_up(name, mult, st)
        elif st is None or name or mult:
            raise Refusal("To make a MULT, give the damage and the minimum ST as st, with no name or mult.")
        else:
            dice = read_damage(damage)
            card = weapon_cards.folded(dice, fold(dice, st))
        await reply(interaction, card, private=not share)

    @route(weapon_cards.RANKING)
    async def turn_weapon_ranking(self, interaction: Interaction, st: str, page: str) -> None:
        await turn_page(interaction, weapon_cards.ranking(int(st), int(page)))


def _look_up(name: str | None, mult: str | None, st: int | None) -> Card:
    found = weapons.find_each(name) if name else []
    if mult:
        found.append([weapon_cards.unnamed(read_mult(mult))])
    if len(found) == 1:
        return weapon_cards.unfolded(found[0], st)
    if found:
        return weapon_cards.compared([weapon for rows in found for weapon in rows], st)
    if st:
        return weapon_cards.ranking(st, 0)
    raise Refusal("Give a weapon's name, a mult such as .2709, or an st to rank every weapon at.")
