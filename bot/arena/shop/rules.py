"""What the shop offers a fighter. Gear changes only by accepting an offer that is still valid."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from bot.arena.fighters.rules import Fighter
from bot.arena.rules import gear
from bot.arena.rules.effects import succeeds
from bot.arena.rules.fighter import Build, Stats, kit_of, missiles_left, stats_of
from bot.arena.rules.ruleset import FULL_MIGHT, Dice, Ruleset, Spec, Weapon
from bot.core.stale import Stale

MAX_ITEM_COPIES = 5


class Category(StrEnum):
    MELEE = "melee"
    MISSILE = "missile"
    ITEMS = "items"


class Product(NamedTuple):
    category: Category
    key: str

    @property
    def is_item(self) -> bool:
        return self.category is Category.ITEMS


class Deal(StrEnum):
    BUY = "buy"
    SELL = "sell"
    RESTOCK = "restock"
    EQUIP = "equip"
    PACK = "pack"
    SWAP = "swap"
    UNPACK = "unpack"


class Offer(NamedTuple):
    product: Product
    deal: Deal
    cost: int
    """Negative when the shop pays."""
    number: int
    """The missiles of a restock, or the place in the pack that a swap takes."""
    checksum: int
    """It covers the product and the fighter's gear. Every deal changes it, so a second click finds no such offer."""


class Obstacle(Enum):
    """Why a product cannot be bought."""

    HAS_ENOUGH = auto()
    NOT_SOLD = auto()
    USELESS = auto()
    LOCKED = auto()
    TOO_EXPENSIVE = auto()


@dataclass(frozen=True)
class Customer:
    """A fighter's gear and gold, and the deals that are open to them."""

    rules: Ruleset
    fighter: Fighter

    @cached_property
    def build(self) -> Build:
        return gear.fit_to_rules(self.rules, self.fighter.build)

    @cached_property
    def stats(self) -> Stats:
        return stats_of(self.rules, "", self.build, self.fighter.rank_points)

    @cached_property
    def products(self) -> list[Product]:
        """All that the fighter owns or could one day buy: the kit, and then by rank and price."""
        weapons = dict.fromkeys([*self.build.weapons_owned, *self.rules.classes[self.build.class_key].armory])
        known = [
            Product(Category.MISSILE if self.rules.weapons[key].missiles else Category.MELEE, key) for key in weapons
        ]
        known += [Product(Category.ITEMS, key) for key in self.rules.specs]
        return sorted(
            (product for product in known if self.owned(product) or self.is_sold(product)),
            key=lambda product: (not self.is_kit(product), self.entry(product).rank, self.price(product), product.key),
        )

    def entry(self, product: Product) -> Weapon | Spec:
        return self.rules.specs[product.key] if product.is_item else self.rules.weapons[product.key]

    def price(self, product: Product) -> int:
        return self.entry(product).price or 0

    def owned(self, product: Product) -> int:
        return (self.build.specs_owned if product.is_item else self.build.weapons_owned).count(product.key)

    def max_owned(self, product: Product) -> int:
        """1 for what is never used up."""
        return MAX_ITEM_COPIES if product.is_item and self.rules.specs[product.key].usable else 1

    def is_kit(self, product: Product) -> bool:
        return not product.is_item and product.key in kit_of(self.rules, self.build)

    def in_hand(self, category: Category) -> Product:
        return Product(category, self.stats.melee if category is Category.MELEE else self.stats.missile)

    def is_empty(self, product: Product) -> bool:
        return product.category is Category.MISSILE and not missiles_left(self.rules, self.build, product.key)

    def came_free(self, product: Product) -> bool:
        """Whether every copy came with the class. Those have no resale value, or new fighters would make gold."""
        if not product.is_item:
            return self.is_kit(product)
        return 0 < self.owned(product) <= self.build.gifts.count(product.key)

    def has_resale_value(self, product: Product) -> bool:
        return bool(self.price(product)) and not self.came_free(product)

    def is_sold(self, product: Product) -> bool:
        class_ = self.rules.classes[self.build.class_key]
        for_class = product.key not in class_.powers if product.is_item else product.key in class_.armory
        return for_class and self.entry(product).price is not None

    def obstacle(self, product: Product) -> Obstacle | None:
        checks = {
            Obstacle.HAS_ENOUGH: self.owned(product) >= self.max_owned(product),
            Obstacle.NOT_SOLD: not self.is_sold(product),
            Obstacle.USELESS: product.is_item and not self._has_use_for(self.rules.specs[product.key]),
            Obstacle.LOCKED: not self.rules.is_open(self.entry(product), self.fighter.rank_points),
            Obstacle.TOO_EXPENSIVE: self.price(product) > self.fighter.gold,
        }
        return next((obstacle for obstacle, applies in checks.items() if applies), None)

    def restock_cost(self, product: Product) -> int:
        """At most the weapon's price, or it would be cheaper to give it up and buy another."""
        if product.category is not Category.MISSILE:
            return 0
        weapon = self.rules.weapons[product.key]
        cost = gear.missiles_missing(self.rules, self.build, product.key) * weapon.restock
        return cost if weapon.price is None else min(cost, weapon.price)

    def offers(self, product: Product) -> list[Offer]:
        if product not in self.products:
            return []
        checksum = crc32(repr((self.entry(product), self.build)).encode())
        return [Offer(product, deal, cost, number, checksum) for deal, cost, number in self._deals(product)]

    def offer(self, product: Product, deal: Deal) -> Offer | None:
        return next((offer for offer in self.offers(product) if offer.deal is deal), None)

    def accept(self, offer: Offer) -> Build:
        """The gear after the deal. Moving `offer.cost` is up to the caller."""
        if offer not in self.offers(offer.product):
            raise Stale("That button was already used, or is out of date. This is how things stand.")
        rules, build, key = self.rules, self.build, offer.product.key
        match offer.deal:
            case Deal.BUY if offer.product.is_item:
                return gear.take_item(rules, build, key)
            case Deal.BUY:
                return gear.take_weapon(rules, build, key)
            case Deal.EQUIP:
                return gear.equip(rules, build, key)
            case Deal.SELL if offer.product.is_item:
                return gear.use_up(build, key) if self.came_free(offer.product) else gear.give_up_item(build, key)
            case Deal.SELL:
                return gear.give_up_weapon(rules, build, key)
            case Deal.RESTOCK:
                return gear.restock(rules, build, key, offer.number)
            case Deal.PACK:
                return gear.pack(build, key)
            case Deal.SWAP:
                return gear.pack(gear.unpack(build, build.specs[offer.number]), key)
            case Deal.UNPACK:
                return gear.unpack(build, key)

    def _deals(self, product: Product) -> Iterator[tuple[Deal, int, int]]:
        if not self.obstacle(product):
            yield Deal.BUY, self.price(product), 0
        if not self.owned(product):
            return
        yield from self._item_deals(product.key) if product.is_item else self._weapon_deals(product)
        # Gear with no resale value can still be given up, or it would block any ruleset that lacks it.
        if not self.is_kit(product):
            price = self.price(product) if self.has_resale_value(product) else 0
            resale = price * self.rules.economy.resale_percent // 100
            yield Deal.SELL, -max(resale - self.restock_cost(product), 0), 0

    def _weapon_deals(self, product: Product) -> Iterator[tuple[Deal, int, int]]:
        if product != self.in_hand(product.category) and not self.is_empty(product):
            yield Deal.EQUIP, 0, 0
        if missing := gear.missiles_missing(self.rules, self.build, product.key):
            each = self.rules.weapons[product.key].restock
            if self.restock_cost(product) <= self.fighter.gold:
                yield Deal.RESTOCK, self.restock_cost(product), missing
            elif affordable := self.fighter.gold // each:
                yield Deal.RESTOCK, affordable * each, affordable

    def _item_deals(self, key: str) -> Iterator[tuple[Deal, int, int]]:
        packed = self.build.specs
        if key in self.build.spares and gear.has_room(self.rules, self.build):
            yield Deal.PACK, 0, 0
        elif key in self.build.spares:
            yield from ((Deal.SWAP, 0, packed.index(other)) for other in dict.fromkeys(packed) if other != key)
        if key in packed:
            yield Deal.UNPACK, 0, 0

    def _has_use_for(self, item: Spec) -> bool:
        effects = self.rules.effects_of(item)
        if not (self.stats.spells and self.stats.sp):
            effects = effects.model_copy(update={"restores": 0})
        return bool(self.rules.limits.packed_specs and (effects.does_something or item.blocks))


def average_damage(stats: Stats, weapon: Weapon) -> float:
    """The mean damage of a round's attack, with misses, crits and might, and no status on either side."""
    hits = [face for face in range(1, 21) if succeeds(face, stats.to_hit + weapon.to_hit)]
    factors = [stats.crit_factor if face >= stats.crit_from else 1 for face in hits]
    one_swing = sum(_average_hit(weapon.damage, factor * stats.might) for factor in factors) / 20
    no_other_fumbles = (19 / 20) ** (weapon.attacks - 1)
    return weapon.attacks * one_swing * no_other_fumbles


@lru_cache(maxsize=1024)
def _average_hit(dice: Dice, percent: int) -> float:
    """Exact, since rounding each total down costs small dice more than scaling their mean would show."""
    ways = [1]
    for _ in range(dice.number):
        ways = [sum(ways[max(total - dice.sides, 0) : total]) for total in range(len(ways) + dice.sides)]
    return sum(count * ((total + dice.bonus) * percent // FULL_MIGHT) for total, count in enumerate(ways)) / sum(ways)
