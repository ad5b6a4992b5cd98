"""Buying, selling and packing a fighter's gear."""

from dataclasses import replace

from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import require_idle
from bot.arena.fighters.service import active_fighter, owned_fighter
from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.arena.rulesets.service import Rulesets
from bot.arena.shop.rules import Customer, Offer
from bot.db.store import Service


class Shop(Service):
    _rulesets: Rulesets

    async def customer(self, server_id: int, owner_id: int, fighter_id: int | None = None) -> Customer:
        """One of the member's fighters, by default the active one."""
        db = self._store.reader
        if fighter_id is None:
            fighter = await active_fighter(db, server_id, owner_id)
        else:
            fighter = await owned_fighter(db, server_id, owner_id, fighter_id)
        require_idle(fighter)
        return Customer(await self._rulesets.of(server_id), fighter)

    async def accept(self, server_id: int, owner_id: int, fighter_id: int, offer: Offer) -> Customer:
        """Raises `Stale`, and changes nothing, unless the shop would make the very same offer now."""
        async with self._store.transaction(server_id) as tx:
            # Read inside the transaction, so that the ruleset cannot change between the check and the payment.
            rules = await self._rulesets.of(server_id)
            fighter = await owned_fighter(tx, server_id, owner_id, fighter_id)
            require_idle(fighter)
            customer = Customer(rules, fighter)
            fighter = replace(fighter, build=customer.accept(offer), balance=fighter.balance - offer.cost)
            await fighter_repo.save(tx, fighter)
            ware = customer.entry(offer.product).name
            await ledger_repo.transfer(
                tx, server_id, fighter.id, ARENA, offer.cost, offer.deal, at=self._clock(), ware=ware
            )
        return Customer(rules, fighter)
