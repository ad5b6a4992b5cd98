"""What the shop offers a fighter. Gear changes only by accepting an offer that is still valid."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from bot.arena.rules import gear
from bot.arena.rules.effects import succeeds
from bot.arena.rules.fighter import Build, Stats, kit_of, missiles_left, stats_of
from bot.arena.rules.ruleset import FULL_MIGHT, Dice, Ruleset, Spec, Weapon
from bot.core.stale import Stale

MAX_OF_A_KIND = 5


class Category(StrEnum):
    MELEE = "melee"
    MISSILE = "missile"
    ITEMS = "items"


class Product(NamedTuple):
    shelf: Category
    key: str


class Deal(StrEnum):
    BUY = "buy"
    SELL = "sell"
    RESTOCK = "restock"
    EQUIP = "equip"
    PACK = "pack"
    SWAP = "swap"
    UNPACK = "unpack"


class Offer(NamedTuple):
    ware: Product
    deal: Deal
    cost: int
    """Below zero when the shop pays."""
    number: int
    """The missiles of a restock, or the place in the pack that a swap takes."""
    stamp: int
    """A checksum of the ware and the fighter's gear. Every deal changes it, so a second tap finds no such offer."""


class Obstacle(Enum):
    """Why a ware cannot be bought."""

    HAS_ENOUGH = auto()
    NOT_SOLD = auto()
    USELESS = auto()
    LOCKED = auto()
    TOO_DEAR = auto()


@dataclass(frozen=True)
class Customer:
    rules: Ruleset
    build: Build
    """As `gear.fit_to_rules` returns it."""
    rank_points: int
    gold: int

    @cached_property
    def stats(self) -> Stats:
        return stats_of(self.rules, "", self.build, self.rank_points)

    @cached_property
    def wares(self) -> list[Product]:
        """All that the fighter owns or could one day buy: the kit, and then by rank and price."""
        weapons = dict.fromkeys([*self.build.weapons_owned, *self.rules.classes[self.build.class_key].armory])
        known = [
            Product(Category.MISSILE if self.rules.weapons[key].missiles else Category.MELEE, key) for key in weapons
        ]
        known += [Product(Category.ITEMS, key) for key in self.rules.specs]
        return sorted(
            (ware for ware in known if self.owned(ware) or self.is_sold(ware)),
            key=lambda ware: (not self.is_kit(ware), self.entry(ware).rank, self.price(ware), ware.key),
        )

    def entry(self, ware: Product) -> Weapon | Spec:
        return self.rules.specs[ware.key] if ware.shelf is Category.ITEMS else self.rules.weapons[ware.key]

    def price(self, ware: Product) -> int:
        return self.entry(ware).price or 0

    def owned(self, ware: Product) -> int:
        return (self.build.specs_owned if ware.shelf is Category.ITEMS else self.build.weapons_owned).count(ware.key)

    def most_owned(self, ware: Product) -> int:
        """One is enough of what is never used up."""
        return MAX_OF_A_KIND if ware.shelf is Category.ITEMS and self.rules.specs[ware.key].usable else 1

    def is_kit(self, ware: Product) -> bool:
        return ware.shelf is not Category.ITEMS and ware.key in kit_of(self.rules, self.build)

    def in_hand(self, shelf: Category) -> Product:
        return Product(shelf, self.stats.melee if shelf is Category.MELEE else self.stats.missile)

    def is_empty(self, ware: Product) -> bool:
        return ware.shelf is Category.MISSILE and not missiles_left(self.rules, self.build, ware.key)

    def came_free(self, ware: Product) -> bool:
        """Whether all that the fighter has of it came with the class. Selling that would make new fighters a mint."""
        gifts = self.build.gifts.count(ware.key) if ware.shelf is Category.ITEMS else self.is_kit(ware)
        return 0 < self.owned(ware) <= gifts

    def fetches_gold(self, ware: Product) -> bool:
        return bool(self.price(ware)) and not self.came_free(ware)

    def obstacle(self, ware: Product) -> Obstacle | None:
        checks = {
            Obstacle.HAS_ENOUGH: self.owned(ware) >= self.most_owned(ware),
            Obstacle.NOT_SOLD: not self.is_sold(ware),
            Obstacle.USELESS: ware.shelf is Category.ITEMS and not self._has_use_for(self.rules.specs[ware.key]),
            Obstacle.LOCKED: not self.rules.is_open(self.entry(ware), self.rank_points),
            Obstacle.TOO_DEAR: self.price(ware) > self.gold,
        }
        return next((obstacle for obstacle, applies in checks.items() if applies), None)

    def restock_cost(self, ware: Product) -> int:
        """Never more than the weapon new, or it would pay to sell it for nothing and buy another."""
        if ware.shelf is not Category.MISSILE:
            return 0
        weapon = self.rules.weapons[ware.key]
        cost = gear.missiles_missing(self.rules, self.build, ware.key) * weapon.restock
        return cost if weapon.price is None else min(cost, weapon.price)

    def offers(self, ware: Product) -> list[Offer]:
        if ware not in self.wares:
            return []
        stamp = crc32(repr((self.entry(ware), self.build)).encode())
        return [Offer(ware, deal, cost, number, stamp) for deal, cost, number in self._terms(ware)]

    def offer(self, ware: Product, deal: Deal) -> Offer | None:
        return next((offer for offer in self.offers(ware) if offer.deal is deal), None)

    def accept(self, offer: Offer) -> Build:
        """The gear after the deal. Moving `offer.cost` is up to the caller."""
        if offer not in self.offers(offer.ware):
            raise Stale("That button was already used, or is out of date. This is how things stand.")
        rules, build, (shelf, key) = self.rules, self.build, offer.ware
        match offer.deal:
            case Deal.BUY if shelf is Category.ITEMS:
                return gear.take_item(rules, build, key)
            case Deal.BUY:
                return gear.take_weapon(rules, build, key)
            case Deal.EQUIP:
                return gear.equip(rules, build, key)
            case Deal.SELL if shelf is Category.ITEMS:
                return (gear.use_up if self.came_free(offer.ware) else gear.give_up_item)(build, key)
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

    def _terms(self, ware: Product) -> Iterator[tuple[Deal, int, int]]:
        if not self.obstacle(ware):
            yield Deal.BUY, self.price(ware), 0
        if not self.owned(ware):
            return
        yield from self._item_terms(ware.key) if ware.shelf is Category.ITEMS else self._weapon_terms(ware)
        # What fetches nothing can still be given up, or it would block for ever a ruleset that lacks it.
        if not self.is_kit(ware):
            resale = self.price(ware) * self.rules.economy.resale_percent // 100 if self.fetches_gold(ware) else 0
            yield Deal.SELL, -max(resale - self.restock_cost(ware), 0), 0

    def _weapon_terms(self, ware: Product) -> Iterator[tuple[Deal, int, int]]:
        if ware != self.in_hand(ware.shelf) and not self.is_empty(ware):
            yield Deal.EQUIP, 0, 0
        if missing := gear.missiles_missing(self.rules, self.build, ware.key):
            each = self.rules.weapons[ware.key].restock
            if self.restock_cost(ware) <= self.gold:
                yield Deal.RESTOCK, self.restock_cost(ware), missing
            elif affordable := self.gold // each:
                yield Deal.RESTOCK, affordable * each, affordable

    def _item_terms(self, key: str) -> Iterator[tuple[Deal, int, int]]:
        packed = self.build.specs
        if key in self.build.spares and gear.has_room(self.rules, self.build):
            yield Deal.PACK, 0, 0
        elif key in self.build.spares:
            yield from ((Deal.SWAP, 0, packed.index(other)) for other in dict.fromkeys(packed) if other != key)
        if key in packed:
            yield Deal.UNPACK, 0, 0

    def is_sold(self, ware: Product) -> bool:
        class_ = self.rules.classes[self.build.class_key]
        for_class = ware.key not in class_.powers if ware.shelf is Category.ITEMS else ware.key in class_.armory
        return for_class and self.entry(ware).price is not None

    def _has_use_for(self, item: Spec) -> bool:
        effects = self.rules.effects_of(item)
        if not (self.stats.spells and self.stats.sp):
            effects = effects.model_copy(update={"restores": 0})
        return bool(self.rules.limits.packed_specs and (effects.does_something or item.blocks))


def average_damage(stats: Stats, weapon: Weapon) -> float:
    """Of one round's attack by this fighter, counting misses, crits and might, with no status on either side."""
    hits = [face for face in range(1, 21) if succeeds(face, stats.to_hit + weapon.to_hit)]
    factors = [stats.crit_factor if face >= stats.crit_from else 1 for face in hits]
    one_swing = sum(_average_hit(weapon.damage, factor * stats.might) for factor in factors) / 20
    no_other_fumbles = (19 / 20) ** (weapon.attacks - 1)
    return weapon.attacks * one_swing * no_other_fumbles


@lru_cache(maxsize=1024)
def _average_hit(dice: Dice, percent: int) -> float:
    """Each total is rounded down by itself, which costs small dice more than their mean would show."""
    ways = [1]
    for _ in range(dice.number):
        ways = [sum(ways[max(total - dice.sides, 0) : total]) for total in range(len(ways) + dice.sides)]
    return sum(count * ((total + dice.bonus) * percent // FULL_MIGHT) for total, count in enumerate(ways)) / sum(ways)
