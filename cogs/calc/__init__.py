"""/calc."""

from bot.hosting.settings import Area
from cogs.calc.challenge import ChallengeCalculators
from cogs.calc.group import group
from cogs.calc.weapon import WeaponCalculator
from cogs.core.client import Client


class Calculators(WeaponCalculator, ChallengeCalculators):
    area = Area.CALCULATORS
    group = group


async def setup(client: Client) -> None:
    await client.add_cog(Calculators(client))
