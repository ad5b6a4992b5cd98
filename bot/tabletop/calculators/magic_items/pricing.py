"""What an item sells for, and what it takes to make."""

import math
from dataclasses import dataclass
from decimal import Decimal

from bot.tabletop.calculators.magic_items import legality, materials
from bot.tabletop.calculators.magic_items.item import AMMUNITION_BATCH, End, GearType, Item, Material
from bot.tabletop.calculators.magic_items.materials import Cost

RATES = {GearType.WEAPON: 2000, GearType.ARMOUR: 1000, GearType.SHIELD: 1000}
COLD_IRON_MAGIC = Decimal(2000)
GOLD_PER_XP = 25
LEVELS_PER_PLUS = 3


@dataclass(frozen=True)
class Enchantment:
    """The magic of one end."""

    end: End
    rate: int

    @property
    def bonus_gold(self) -> int:
        return self.end.bonus**2 * self.rate

    @property
    def extras(self) -> list[Cost]:
        extras = [Cost(ability.name, ability.gold) for ability in self.end.abilities if ability.gold]
        if self.end.enhancement and self.end.material is Material.COLD_IRON:
            extras.append(Cost("enchanting cold iron", COLD_IRON_MAGIC))
        return extras

    @property
    def gold(self) -> Decimal:
        return sum((extra.gold for extra in self.extras), Decimal(self.bonus_gold))


@dataclass(frozen=True)
class Price:
    item: Item
    item_costs: list[Cost]
    enchantments: list[Enchantment]

    @property
    def item_gold(self) -> Decimal:
        return sum((cost.gold for cost in self.item_costs), Decimal(0))

    @property
    def base(self) -> Decimal:
        whole = sum((enchantment.gold for enchantment in self.enchantments), Decimal(0))
        return whole * self.item.count / AMMUNITION_BATCH if self.item.gear.is_ammunition else whole

    @property
    def market(self) -> Decimal:
        return self.base + self.item_gold

    @property
    def creation_cost(self) -> Decimal:
        return self.base / 2 + self.item_gold

    @property
    def xp(self) -> int:
        return math.ceil(self.base / GOLD_PER_XP)

    @property
    def levels(self) -> list[tuple[str, int]]:
        """Each part that requires a caster level, with that level."""
        best = max(end.enhancement for end in self.item.ends)
        abilities = dict.fromkeys(ability for end in self.item.ends for ability in end.abilities)
        asked = [(ability.name, ability.caster_level) for ability in abilities if ability.caster_level]
        return [(f"the +{best}", LEVELS_PER_PLUS * best), *asked]

    @property
    def caster_level(self) -> int:
        return max(level for _, level in self.levels)


def price(item: Item) -> Price:
    """Refuses an item that the rules forbid."""
    legality.validate(item)
    return Price(item, materials.costs(item), [Enchantment(end, RATES[item.gear.kind]) for end in item.ends])
