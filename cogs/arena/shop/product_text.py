"""A product in words, for one fighter. `label` and `summary` are for menus, which show no Markdown."""

from bot.arena.rules.fighter import missiles_left, refills_free
from bot.arena.rules.ruleset import FULL_MIGHT
from bot.arena.shop.rules import Category, Customer, Obstacle, Product, average_damage
from cogs.arena.text import from_rank, melee_text, might_text, missile_text, spec_text, weapon_traits
from cogs.core.text import bold, counted, paragraphs, plain

ICONS = {Category.MELEE: "⚔️", Category.MISSILE: "🏹"}


def label(customer: Customer, product: Product) -> str:
    name, owned, price = customer.entry(product).name, customer.owned(product), f"{customer.price(product)} gp"
    if owned and not product.is_item:
        if product == customer.in_hand(product.category):
            return f"{name} · in hand"
        return f"{name} · empty" if customer.is_empty(product) else f"{name} · yours"
    match customer.obstacle(product):
        case Obstacle.HAS_ENOUGH | Obstacle.NOT_SOLD:
            return f"{name} · have {owned}"
        case Obstacle.USELESS:
            return f"{name} · no use to you"
        case Obstacle.LOCKED:
            return f"🔒 {name} · {from_rank(customer.rules, customer.entry(product))}"
        case _:
            return f"{name} · {price}" + (f" · have {owned}" if owned else "")


def summary(customer: Customer, product: Product) -> str:
    if product.is_item:
        return spec_text(customer.rules, customer.rules.specs[product.key])
    damage = f"{_average(customer, product):.1f} a round{_difference(customer, product)}"
    return " · ".join(filter(None, [damage, _traits(customer, product)]))


def weapon_lines(customer: Customer, product: Product) -> str:
    rules = customer.rules
    if product.category is Category.MELEE:
        heading = melee_text(rules, product.key)
    else:
        heading = missile_text(rules, product.key, missiles_left(rules, customer.build, product.key))
    traits = _traits(customer, product)
    damage = f"**{_average(customer, product):.1f}** damage a round{_difference(customer, product)}"
    return f"{ICONS[product.category]} {plain(heading)}\n{damage}" + (f"\n-# {traits}" if traits else "")


def details(customer: Customer, product: Product) -> str:
    if product.is_item:
        return _item_details(customer, product)
    held = customer.in_hand(product.category)
    if product == held:
        return f"-# In your hand\n{weapon_lines(customer, product)}"
    return paragraphs(weapon_lines(customer, product), f"-# In your hand\n{weapon_lines(customer, held)}")


def why_not(customer: Customer, product: Product) -> str:
    """Why there is no Buy button, unless that is obvious."""
    price = customer.price(product)
    match customer.obstacle(product):
        case Obstacle.HAS_ENOUGH if customer.max_owned(product) > 1:
            return f"{customer.max_owned(product)} of a kind is the most that you can own."
        case Obstacle.NOT_SOLD:
            return "The shop does not sell this."
        case Obstacle.USELESS if not customer.rules.limits.packed_specs:
            return "Not for sale: this server allows no items in a fight."
        case Obstacle.USELESS:
            class_ = customer.rules.classes[customer.build.class_key]
            return f"Not for sale: it would do nothing for a {plain(class_.name)}."
        case Obstacle.LOCKED:
            return f"🔒 Opens at {bold(from_rank(customer.rules, customer.entry(product)))} · {price} gp"
        case Obstacle.TOO_EXPENSIVE:
            return f"It costs **{price} gp**, and the shop gives no credit."
        case _:
            return ""


def _item_details(customer: Customer, product: Product) -> str:
    item, might = customer.rules.specs[product.key], customer.stats.might
    effects = customer.rules.effects_of(item)
    notes = ["One use." if item.usable else "Never used up, but it works only when packed."]
    if might != FULL_MIGHT and (effects.damage or effects.heal):
        notes.append(f"Your might makes its dice {might_text(might)}.")
    return f"{plain(spec_text(customer.rules, item))}\n-# {' '.join(notes)}"


def _average(customer: Customer, product: Product) -> float:
    """Rounded as it is shown, so that a difference agrees with the two numbers."""
    return round(average_damage(customer.stats, customer.rules.weapons[product.key]), 1)


def _difference(customer: Customer, product: Product) -> str:
    held = customer.in_hand(product.category)
    if product == held:
        return ""
    gain = _average(customer, product) - _average(customer, held)
    return f" ({'▲' if gain > 0 else '▼'} {abs(gain):.1f})" if gain else " (the same)"


def _traits(customer: Customer, product: Product) -> str:
    """A weapon's traits and, for a missile weapon, its supply."""
    rules, weapon = customer.rules, customer.rules.weapons[product.key]
    if not weapon.missiles:
        return weapon_traits(weapon)
    refill = "free refills" if refills_free(rules, customer.build, product.key) else f"refills {weapon.restock} gp each"
    supply = f"{counted(weapon.missiles, 'missile')}, {refill}"
    if weapon.missiles > rules.limits.missiles and not rules.classes[customer.build.class_key].all_missiles:
        supply += f", {rules.limits.missiles} a fight"
    return " · ".join(filter(None, [weapon_traits(weapon), supply]))
