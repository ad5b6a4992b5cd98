"""The shop's buttons and menus. A deal's button carries the whole offer that it shows."""

from random import randrange

from discord import ButtonStyle

from bot.arena.shop.rules import Category, Deal, Offer, Product
from bot.arena.shop.service import Visit
from cogs.arena.routes import SHOP
from cogs.arena.shop import ware_text
from cogs.core.cards import Control
from cogs.core.controls import MAX_CHOICES, Option, address, button, menu
from cogs.core.text import counted

BROWSE, WARE, ASK_TO_SELL, DEAL = "shop.browse", "shop.ware", "shop.sell", "shop.deal"
_SHELVES = {Category.MELEE: "⚔️ Melee weapons", Category.MISSILE: "🏹 Missile weapons", Category.ITEMS: "🎒 Items"}


def front_button(label: str, fighter_id: int) -> Control:
    return button(label, address(SHOP, fighter_id))


def shelf_menu(visit: Visit, category: Category, around: Product | None = None) -> list[Control]:
    """A row. A shelf that is too long for one menu slides along with the ware that is being looked at."""
    fighter, customer = visit
    products = [product for product in customer.products if product.category is category]
    if not products:
        return []
    place = products.index(around) if around else 0
    first = max(min(place - MAX_CHOICES // 2, len(products) - MAX_CHOICES), 0)
    shown = products[first : first + MAX_CHOICES]
    part = f" ({first + 1} to {first + len(shown)} of {len(products)})" if shown != products else ""
    options = [
        Option(product.key, ware_text.label(customer, product), ware_text.summary(customer, product))
        for product in shown
    ]
    control = menu(_SHELVES[category] + part, address(BROWSE, fighter.id, category), options)
    # The local page remembers a pick by the component's number, and would show it in place of the shelf's name.
    control.id = randrange(1, 2**31)
    return [control]


def offer_button(visit: Visit, offer: Offer) -> Control:
    """For a sale, it only leads to the question."""
    fighter, customer = visit
    match offer.deal:
        case Deal.SELL:
            verb = "Sell" if offer.cost else "Give up"
            return button(f"{verb} · {-offer.cost} gp", address(ASK_TO_SELL, fighter.id, *offer.product))
        case Deal.BUY if offer.product.category is not Category.ITEMS:
            label, style = f"Buy and equip · {offer.cost} gp", ButtonStyle.success
        case Deal.BUY:
            again = " another" if customer.owned(offer.product) else ""
            label, style = f"Buy{again} · {offer.cost} gp", ButtonStyle.success
        case Deal.RESTOCK:
            label, style = f"Restock {counted(offer.number, 'missile')} · {offer.cost} gp", ButtonStyle.success
        case Deal.SWAP:
            packed = customer.rules.specs[customer.build.specs[offer.number]]
            label, style = f"Pack instead of {packed.name}", ButtonStyle.primary
        case Deal.EQUIP | Deal.PACK:
            label, style = offer.deal.capitalize(), ButtonStyle.primary
        case Deal.UNPACK:
            label, style = "Unpack", ButtonStyle.secondary
    return button(label, deal_address(fighter.id, offer), style)


def deal_address(fighter_id: int, offer: Offer) -> str:
    return address(DEAL, fighter_id, *offer.product, offer.deal, offer.cost, offer.number, offer.checksum)


def offer_from(category: str, key: str, deal: str, cost: str, number: str, checksum: str) -> Offer:
    return Offer(Product(Category(category), key), Deal(deal), int(cost), int(number), int(checksum))
