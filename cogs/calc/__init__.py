"""/calc."""

from bot.hosting.settings import Area
from cogs.calc.group import group
from cogs.core.client import Client
from cogs.core.feature import Feature


class Calculators(Feature):
    area = Area.CALCULATORS
    group = group


async def setup(client: Client) -> None:
    await client.add_cog(Calculators(client))
