"""/calc."""

from dataclasses import dataclass

from bot.servers.settings.service import Area
from cogs.tabletop.calculators.challenge import ChallengeCalculators
from cogs.tabletop.calculators.construct import Constructs
from cogs.tabletop.calculators.group import group
from cogs.tabletop.calculators.item import ItemPrices
from cogs.tabletop.calculators.sneak import SneakAttacks
from cogs.tabletop.calculators.weapon import WeaponCalculator


@dataclass
class Calculators(WeaponCalculator, ItemPrices, ChallengeCalculators, SneakAttacks, Constructs):
    area = Area.CALCULATORS
    group = group
