"""/shop and its controls."""

from discord import app_commands

from bot.arena.shop.rules import Category, Customer, Deal, Product
from bot.arena.shop.service import Shop
from bot.core import names
from bot.servers.service import Area
from cogs.arena.controls import SHOP
from cogs.arena.shop import cards
from cogs.arena.shop.cards import ASK_TO_SELL, BROWSE, DEAL, PRODUCT, offer_from
from cogs.core.cards import reply, reply_privately
from cogs.core.client import Feature, Interaction, route, server_of
from cogs.core.controls import Suggestions, picked, suggestions, unless_refused
from cogs.core.errors import redraw_if_stale


class ShopCog(Feature):
    shop_service: Shop

    area = Area.ARENA

    @unless_refused
    async def suggest_products(self, interaction: Interaction, typed: str) -> Suggestions:
        customer = await self._customer(interaction)
        return suggestions(names.matching(typed, (customer.entry(product).name for product in customer.products)))

    @app_commands.command(description="Buy, sell, equip and pack gear for your active fighter")
    @app_commands.describe(item="Go straight to one weapon or item")
    @app_commands.autocomplete(item=suggest_products)
    async def shop(self, interaction: Interaction, item: str | None = None) -> None:
        customer = await self._customer(interaction)
        if item is None:
            await reply(interaction, cards.front_card(customer), private=True)
            return
        products, entry = customer.products, customer.entry
        missing = "For your class, the shop has nothing"
        product = names.find(item, products, lambda one: entry(one).name, missing=missing)
        await reply(interaction, cards.product_card(customer, product), private=True)

    @route(SHOP)
    async def show_front(self, interaction: Interaction, fighter_id: int = 0) -> None:
        await reply_privately(interaction, cards.front_card(await self._customer(interaction, fighter_id)))

    @route(BROWSE)
    async def browse(self, interaction: Interaction, fighter_id: int, category: Category) -> None:
        await self.show_product(interaction, fighter_id, category, picked(interaction))

    @route(PRODUCT)
    async def show_product(self, interaction: Interaction, fighter_id: int, category: Category, key: str) -> None:
        customer = await self._customer(interaction, fighter_id)
        await reply_privately(interaction, cards.product_card(customer, Product(category, key)))

    @route(ASK_TO_SELL)
    async def ask_to_sell(self, interaction: Interaction, fighter_id: int, category: Category, key: str) -> None:
        customer, product = await self._customer(interaction, fighter_id), Product(category, key)
        if offer := customer.offer(product, Deal.SELL):
            await reply_privately(interaction, cards.sale_question(customer, offer))
        else:
            await reply_privately(interaction, cards.product_card(customer, product, "That can no longer be sold."))

    @route(DEAL)
    async def deal(self, interaction: Interaction, fighter_id: int, *terms: str) -> None:
        offer = offer_from(*terms)

        async def redraw(notice: str) -> None:
            customer = await self._customer(interaction, fighter_id)
            await reply_privately(interaction, cards.product_card(customer, offer.product, notice))

        async with redraw_if_stale(redraw):
            customer = await self.shop_service.accept(server_of(interaction), interaction.user.id, fighter_id, offer)
            await reply_privately(interaction, cards.deal_card(customer, offer))

    async def _customer(self, interaction: Interaction, fighter_id: int = 0) -> Customer:
        """By default, the member's active fighter."""
        return await self.shop_service.customer(server_of(interaction), interaction.user.id, fighter_id or None)
