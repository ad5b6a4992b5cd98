"""What a host does to a night: open and close it, reorder its list, call fights and set conditions."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.arena.moderation.rules import Act, Host
from bot.arena.moderation.service import log_act
from bot.arena.nights import repo
from bot.arena.nights.rules import FightList, Night
from bot.arena.nights.schedule import DEFAULT_HOURS
from bot.arena.nights.service import require_night
from bot.arena.rules.state import CompetitionKind
from bot.arena.venues.repo import save_venue
from bot.arena.venues.venue import Venue
from bot.core.clock import HOUR
from bot.core.errors import Refusal
from bot.db.ids import new_id
from bot.db.protocols import Transaction
from bot.db.store import Service
from bot.live.delivery import Placement

CONDITION_NAMES = {
    "start_at_melee": {False: "start at missile range", True: "start at melee"},
    "no_specs": {False: "specs allowed", True: "no specs"},
    "classic": {False: "not classic", True: "classic"},
    "late_fights": {False: "no late fights", True: "fights until the end"},
}


async def create_night(tx: Transaction, server_id: int, place: Placement, host_id: int, opens: int, ends: int) -> Night:
    night = Night(new_id(), server_id, opens, ends, False, FightList())
    await repo.save(tx, night)
    await save_venue(tx, Venue(night.id, server_id, CompetitionKind.NIGHT, place.channel_id, place.parent_id, host_id))
    return night


class NightHost(Service):
    async def open(self, host: Host, place: Placement, hours: int | None = None) -> Act:
        """If a scheduled night is gathering, that one opens now, in its own channel."""
        now = self._clock()
        async with self._store.transaction(host.server_id) as tx:
            night = await repo.current(tx, host.server_id, now)
            if night is None:
                await create_night(tx, host.server_id, place, host.id, now, now + (hours or DEFAULT_HOURS) * HOUR)
            elif night.opens_at > now:
                await repo.save(
                    tx, replace(night, opens_at=now, ends_at=now + hours * HOUR if hours else night.ends_at)
                )
            else:
                raise Refusal("The night is already open. /host close ends it.")
            return await log_act(tx, host, "opened the night", now)

    async def close(self, host: Host) -> Act:
        """Fights in the rings play on, and the report follows the last."""
        async with self._night(host) as (tx, night):
            night.ends_at = self._clock()
            return await self._save_and_log(tx, host, night, "closed the night")

    async def call_next(self, host: Host, number: int | None) -> Act:
        async with self._night(host) as (tx, night):
            pairing = night.fights.find_waiting(number)
            night.fights.move(pairing, 1)
            pairing.summoned = True
            return await self._save_and_log(tx, host, night, f"called fight {pairing.number}, {pairing.title}")

    async def move(self, host: Host, number: int, place: int) -> Act:
        async with self._night(host) as (tx, night):
            place = night.fights.move(night.fights.find_waiting(number), place)
            return await self._save_and_log(tx, host, night, f"moved fight {number} to place {place} on the list")

    async def set_conditions(self, host: Host, number: int | None, changes: dict[str, bool]) -> Act:
        """For one listed fight, or all that are still to be called. `changes` has keys of `CONDITION_NAMES`."""
        if not changes:
            raise Refusal("Choose at least one condition to switch on or off.")
        async with self._night(host) as (tx, night):
            if number is None:
                night.fights.conditions = replace(night.fights.conditions, **changes)
            elif "late_fights" in changes:
                raise Refusal("Late fights are set for the whole night. To start one, use /host next.")
            elif any(getattr(night.fights.conditions, key) and not on for key, on in changes.items()):
                raise Refusal("That condition holds for all of tonight's fights. Lift it for the night instead.")
            else:
                pairing = night.fights.find_waiting(number)
                pairing.terms = replace(pairing.terms, **changes)
            switched = ", ".join(CONDITION_NAMES[key][on] for key, on in changes.items())
            scope = f"fight {number}" if number else "tonight"
            return await self._save_and_log(tx, host, night, f"ruled for {scope}: {switched}")

    @asynccontextmanager
    async def _night(self, host: Host) -> AsyncIterator[tuple[Transaction, Night]]:
        async with self._store.transaction(host.server_id) as tx:
            yield tx, await require_night(tx, host.server_id, self._clock())

    async def _save_and_log(self, tx: Transaction, host: Host, night: Night, what: str) -> Act:
        await repo.save(tx, night)
        return await log_act(tx, host, what, self._clock())
