"""What is offered to whom, and what a deal does to the gear."""

import re
from dataclasses import replace

import pytest

from bot.arena.fighters.rules import Fighter
from bot.arena.rules.fighter import starting_build
from bot.arena.rules.gear import fit_to_rules
from bot.arena.rulesets.parser import parse
from bot.arena.shop.rules import MAX_ITEM_COPIES, Category, Customer, Deal, Obstacle, Product
from bot.core.stale import Stale
from tests.arena.rules.scripted_fight import RULES, SOURCE

SWORD, AXE, RAPIER = (Product(Category.MELEE, key) for key in ("broad_sword", "great_axe", "rapier"))
JAVELIN, POTS, DARTS = (Product(Category.MISSILE, key) for key in ("javelin", "fire_pots", "barbed_darts"))
POTION, NET, MANA = (Product(Category.ITEMS, key) for key in ("healing_potion", "net", "mana_potion"))
TALISMAN = Product(Category.ITEMS, "talisman_of_free_move")


def amended(old, new):
    assert old in SOURCE
    return parse(SOURCE.replace(old, new))


def customer(class_key="warrior", *, rules=RULES, gold=1000, points=0, **gear):
    gear.setdefault("bought", tuple(gear[hand] for hand in ("melee", "missile") if hand in gear))
    build = replace(starting_build(rules, class_key), **gear)
    return Customer(rules, Fighter(1, 1, 1, "Ash", build, points, balance=gold))


def after(shopper, *deals):
    for deal, product in deals:
        offer = shopper.offer(product, deal)
        fighter = replace(shopper.fighter, build=shopper.accept(offer), balance=shopper.fighter.gold - offer.cost)
        shopper = replace(shopper, fighter=fighter)
    return shopper


def deals(shopper, product):
    return {offer.deal for offer in shopper.offers(product)}


def test_the_products_are_the_kit_and_what_is_priced_for_the_class():
    assert set(customer().products) == {SWORD, AXE, RAPIER, JAVELIN, POTS, DARTS, POTION, NET, MANA, TALISMAN}
    assert not customer("mage").offers(AXE)


def test_a_bought_weapon_is_equipped_and_selling_it_goes_back_to_the_kit():
    armed = after(customer(), (Deal.BUY, AXE))
    assert (armed.stats.melee, armed.fighter.gold) == ("great_axe", 940)
    assert set(armed.build.weapons_owned) == {"great_axe", "broad_sword", "javelin"}
    assert (deals(armed, AXE), deals(armed, SWORD)) == ({Deal.SELL}, {Deal.EQUIP})
    sold = after(armed, (Deal.SELL, AXE))
    assert (sold.build, sold.fighter.gold) == (customer().build, 970)


def test_selling_a_stowed_weapon_leaves_the_one_in_hand():
    shopper = after(customer(points=5), (Deal.BUY, AXE), (Deal.BUY, RAPIER), (Deal.SELL, AXE))
    assert (shopper.build.melee, shopper.build.stowed) == ("rapier", ("broad_sword",))


def test_the_kit_is_never_sold_and_never_runs_out_even_where_it_has_prices():
    rules = amended("missiles = 6 }", "missiles = 6, price = 30, restock = 2 }")
    shopper = customer(rules=rules, fired=(("javelin", 6),))
    assert (deals(shopper, JAVELIN), shopper.stats.missiles) == (set(), 6)


@pytest.mark.parametrize(
    ("shopper", "product", "obstacle"),
    [
        (customer(points=4), RAPIER, Obstacle.LOCKED),
        (customer(points=5), RAPIER, None),
        (customer(gold=59), AXE, Obstacle.TOO_EXPENSIVE),
        (customer(gold=60), AXE, None),
        (customer(), MANA, Obstacle.USELESS),
        (customer("mage"), MANA, None),
        (customer(rules=amended("restores = 12,", 'restores = 12, heal = "d4",')), MANA, None),
        (customer(), TALISMAN, Obstacle.HAS_ENOUGH),
        (customer(spares=("net",) * MAX_ITEM_COPIES), NET, Obstacle.HAS_ENOUGH),
        (customer(spares=("net",) * (MAX_ITEM_COPIES - 1)), NET, None),
        (customer("thief"), Product(Category.ITEMS, "scroll_of_fireball"), Obstacle.NOT_SOLD),
        (customer(rules=amended("armory = [", 'powers = ["net"]\narmory = [')), NET, Obstacle.NOT_SOLD),
    ],
)
def test_what_stands_in_the_way_of_buying(shopper, product, obstacle):
    assert shopper.obstacle(product) is obstacle
    assert (Deal.BUY in deals(shopper, product)) == (obstacle is None)


def test_an_item_is_packed_while_there_is_room_and_can_then_be_swapped_in():
    shopper = after(customer("mage"), (Deal.BUY, NET), (Deal.BUY, MANA))
    assert (shopper.build.specs, shopper.build.spares) == (("healing_potion", "net"), ("mana_potion",))
    assert Deal.PACK not in deals(shopper, MANA)
    swapped = [shopper.accept(offer) for offer in shopper.offers(MANA) if offer.deal is Deal.SWAP]
    assert [(build.specs, build.spares) for build in swapped] == [
        (("net", "mana_potion"), ("healing_potion",)),
        (("healing_potion", "mana_potion"), ("net",)),
    ]
    assert after(shopper, (Deal.UNPACK, NET), (Deal.PACK, MANA)).build == swapped[1]


def test_a_spare_is_sold_first_and_the_item_that_came_with_the_class_only_given_up():
    shopper = after(customer(), (Deal.BUY, POTION), (Deal.SELL, POTION))
    assert (shopper.build, shopper.fighter.gold) == (customer().build, 995)
    without = after(shopper, (Deal.SELL, POTION))
    assert (without.owned(POTION), without.fighter.gold) == (0, 995)
    assert after(without, (Deal.BUY, POTION)).offer(POTION, Deal.SELL).cost == -5


def test_the_kit_stands_in_for_an_empty_weapon_until_it_is_restocked():
    empty = customer(missile="fire_pots", fired=(("fire_pots", 2),))
    assert (empty.stats.missile, empty.stats.missiles) == ("javelin", 6)
    assert deals(empty, POTS) == {Deal.RESTOCK, Deal.SELL}
    full = after(empty, (Deal.RESTOCK, POTS))
    assert (full.stats.missile, full.stats.missiles, full.fighter.gold) == ("fire_pots", 2, 992)


def test_too_little_gold_restocks_as_many_as_it_can():
    shopper = after(customer(gold=7, missile="fire_pots", fired=(("fire_pots", 2),)), (Deal.RESTOCK, POTS))
    assert (shopper.stats.missiles, shopper.fighter.gold, deals(shopper, POTS)) == (1, 3, {Deal.SELL})


@pytest.mark.parametrize("percent", [0, 50, 100])
@pytest.mark.parametrize("fired", range(1, 10))
def test_selling_and_rebuying_is_never_a_cheaper_restock(percent, fired):
    rules = amended("[economy]", f"[economy]\nresale_percent = {percent}")
    shopper = customer(rules=rules, missile="barbed_darts", fired=(("barbed_darts", fired),))
    restocked, rebought = after(shopper, (Deal.RESTOCK, DARTS)), after(shopper, (Deal.SELL, DARTS), (Deal.BUY, DARTS))
    assert restocked.stats.missiles == rebought.stats.missiles == 9
    assert rebought.fighter.gold <= restocked.fighter.gold < shopper.fighter.gold


@pytest.mark.parametrize(
    ("old", "new"),
    [("price = 60", "price = 61"), ("price = 60", "price = 59"), ('"d12"', '"d4"'), ('["great_axe", ', "[")],
)
def test_an_offer_is_stale_once_its_product_changes(old, new):
    offer = customer().offer(AXE, Deal.BUY)
    assert customer(rules=parse(SOURCE)).accept(offer).melee == "great_axe"
    with pytest.raises(Stale):
        customer(rules=amended(old, new)).accept(offer)


def test_gear_is_fitted_to_rules_that_have_changed():
    build = fit_to_rules(RULES, customer(spares=("net",), bought=("lost_blade", "great_axe")).build)
    odd = replace(build, melee="lost_blade", missile="great_axe", specs=("lost_charm", "net", "net", "healing_potion"))
    fit = fit_to_rules(RULES, odd)
    assert fit.weapons_owned == ("broad_sword", "javelin", "great_axe")
    assert (fit.specs, fit.spares) == (("net", "net"), ("healing_potion", "net"))


RAPIER_KIT = parse(SOURCE.replace('melee = "broad_sword"', 'melee = "rapier"').replace(', "rapier"', ""))


def under(rules, shopper):
    return Customer(rules, replace(shopper.fighter, build=shopper.build))


def test_a_former_kit_weapon_is_dropped_even_after_a_deal():
    lent = after(under(RAPIER_KIT, customer()), (Deal.UNPACK, POTION))
    assert lent.build.weapons_owned == ("rapier", "javelin")
    back = under(RULES, lent)
    assert (back.build.weapons_owned, deals(back, RAPIER)) == (("broad_sword", "javelin"), set())


def test_a_bought_weapon_is_kept_after_being_the_kit_for_a_while():
    owner = after(customer(points=5), (Deal.BUY, RAPIER))
    meanwhile = after(under(RAPIER_KIT, owner), (Deal.UNPACK, POTION), (Deal.PACK, POTION))
    assert not deals(meanwhile, RAPIER)
    assert under(RULES, meanwhile).offer(RAPIER, Deal.SELL).cost == owner.offer(RAPIER, Deal.SELL).cost < 0


@pytest.mark.parametrize("product", [AXE, POTS, NET])
def test_a_product_that_has_lost_its_price_is_given_up_for_nothing(product):
    owner = under(parse(re.sub(r", price = \d+", "", SOURCE)), after(customer(), (Deal.BUY, product)))
    rid = after(owner, (Deal.SELL, product))
    assert (rid.build, rid.fighter.gold) == (customer().build, owner.fighter.gold)
