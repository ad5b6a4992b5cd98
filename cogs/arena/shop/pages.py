"""The pages of the shop."""

from discord import ButtonStyle

from bot.arena.shop.rules import Category, Customer, Deal, Offer, Product
from bot.arena.shop.service import Visit
from cogs.arena.fighters.belongings import purse_text, quiver_note, specs_text
from cogs.arena.shop import ware_text
from cogs.arena.shop.controls import WARE, deal_address, front_button, offer_button, shelf_menu
from cogs.core.cards import Card, Colour
from cogs.core.controls import address, button
from cogs.core.text import bold, counted, paragraphs, plain

_AVERAGES = "Damage is your average, with misses and crits."


def front(visit: Visit, notice: str = "") -> Card:
    customer = visit.customer
    text = paragraphs(
        _lines(notice, _wealth(visit)),
        ware_text.weapon_lines(customer, customer.in_hand(Category.MELEE)),
        _lines(
            ware_text.weapon_lines(customer, customer.in_hand(Category.MISSILE)),
            quiver_note(customer.rules, customer.build),
        ),
        _pack(customer),
    )
    restock = customer.offer(Product(Category.MISSILE, customer.build.missile), Deal.RESTOCK)
    rows = [[offer_button(visit, restock)] if restock else [], *(shelf_menu(visit, category) for category in Category)]
    return Card(text, "The shop", Colour.INFO, rows=rows)


def ware_page(visit: Visit, product: Product, notice: str = "") -> Card:
    fighter, customer = visit
    if product not in customer.products:
        return front(visit, notice or "The shop no longer has that.")
    is_item, offers = product.category is Category.ITEMS, customer.offers(product)
    standing = _lines(_wealth(visit), ware_text.why_not(customer, product), *_cautions(customer, product))
    text = paragraphs(notice, ware_text.details(customer, product), _pack(customer) if is_item else "", standing)
    rows = [
        [offer_button(visit, offer) for offer in offers if offer.deal is not Deal.SWAP],
        [offer_button(visit, offer) for offer in offers if offer.deal is Deal.SWAP],
        shelf_menu(visit, product.category, product),
        [front_button("Back", fighter.id)],
    ]
    return Card(text, plain(customer.entry(product).name), Colour.INFO, "" if is_item else _AVERAGES, rows)


def sale_question(visit: Visit, offer: Offer) -> Card:
    (fighter, customer), product = visit, offer.product
    name, price = bold(customer.entry(product).name), customer.price(product)
    question = f"Sell {name} for **{-offer.cost} gp**?" if offer.cost else f"Give up {name} for **nothing**?"
    again = f"A new one costs {price} gp." if customer.is_sold(product) else "The shop will not sell you another."
    lines = [f"{question} {again}"]
    if customer.restock_cost(product) and customer.has_resale_value(product):
        lines.append("The missing missiles come off what you get.")
    if product.category is not Category.ITEMS and product == customer.in_hand(product.category):
        kit = next(
            other for other in customer.products if other.category is product.category and customer.is_kit(other)
        )
        lines.append(f"You go back to your {plain(customer.entry(kit).name)}.")
    if fighter.debt and offer.cost:
        lines.append("The gold goes to your debt first.")
    keep = button("Keep it", address(WARE, fighter.id, *product))
    sell = button("Yes, sell" if offer.cost else "Yes, give it up", deal_address(fighter.id, offer), ButtonStyle.danger)
    return Card("\n".join(lines), colour=Colour.CALL, rows=[[sell, keep]])


def after_deal(visit: Visit, offer: Offer) -> Card:
    """An item's page stays open, since there is often more to do on it."""
    customer, product = visit.customer, offer.product
    name = bold(customer.entry(product).name)
    notice = {
        Deal.BUY: f"✅ Bought {name} for {offer.cost} gp.",
        Deal.SELL: f"✅ Sold {name} for {-offer.cost} gp." if offer.cost else f"✅ Gave up {name}.",
        Deal.RESTOCK: f"✅ Restocked {name} with {counted(offer.number, 'missile')} for {offer.cost} gp.",
        Deal.EQUIP: f"✅ Equipped {name}.",
        Deal.PACK: f"✅ Packed {name}.",
        Deal.SWAP: f"✅ Packed {name}.",
        Deal.UNPACK: f"✅ Unpacked {name}.",
    }[offer.deal]
    if product.category is not Category.ITEMS:
        return front(visit, notice)
    if offer.deal is Deal.BUY and product.key not in customer.build.specs:
        notice += " Your pack is full, so it stays at home for now."
    return ware_page(visit, product, notice)


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _wealth(visit: Visit) -> str:
    fighter = visit.fighter
    return f"{plain(fighter.name)} {'is' if fighter.debt else 'has'} {purse_text(fighter)}."


def _pack(customer: Customer) -> str:
    rules, build = customer.rules, customer.build
    lines = [f"🎒 Packed, {len(build.specs)} of {rules.limits.packed_specs}", specs_text(rules, build.specs)]
    if build.spares:
        lines.append(f"-# Spare, left at home: {specs_text(rules, build.spares)}")
    return _lines(*lines)


def _cautions(customer: Customer, product: Product) -> list[str]:
    buy, fee = customer.offer(product, Deal.BUY), customer.rules.economy.entry_fee
    too_poor_to_restock = customer.restock_cost(product) and not customer.offer(product, Deal.RESTOCK)
    cautions = {
        "-# Buy one now, and you will borrow for your next entry fee.": buy and customer.gold - buy.cost < fee,
        "-# You cannot afford a missile, and the shop gives no credit.": too_poor_to_restock,
        "-# Yours came with your class, so it cannot be sold.": customer.came_free(product),
    }
    return [caution for caution, applies in cautions.items() if applies]
