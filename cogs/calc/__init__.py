"""/calc."""

from bot.hosting.settings import Area
from cogs.calc.challenge import ChallengeCalculators
from cogs.calc.construct import Constructs
from cogs.calc.group import group
from cogs.calc.item import ItemPrices
from cogs.calc.sneak import SneakAttacks
from cogs.calc.weapon import WeaponCalculator
from cogs.core.client import Client


class Calculators(WeaponCalculator, ItemPrices, ChallengeCalculators, SneakAttacks, Constructs):
    area = Area.CALCULATORS
    group = group


async def setup(client: Client) -> None:
    await client.add_cog(Calculators(client))
