"""What a host does: open and close an arena night, and reward roleplay."""

from bot.hosting.clock import Clock
from bot.hosting.rulebook import Rulebook
from bot.refusal import Refusal
from bot.store import bouts, fighters, ledger, nights
from bot.store.database import Store
from bot.store.fighters import Fighter
from bot.store.ids import new_id
from bot.store.nights import Night

ROLEPLAY = "roleplay"


class Nights:
    def __init__(self, store: Store, clock: Clock, rulebook: Rulebook) -> None:
        self._store = store
        self._clock = clock
        self._rulebook = rulebook

    async def open(self, server_id: int, host_id: int, hours: int) -> Night:
        now = self._clock()
        async with self._store.transaction(server_id) as tx:
            if await nights.open_at(tx, server_id, now):
                raise Refusal("The night is already open. /host close ends it.")
            night = Night(new_id(), now + hours * 3600)
            await nights.insert(tx, server_id, night, host_id, now)
        return night

    async def close(self, server_id: int) -> None:
        now = self._clock()
        async with self._store.transaction(server_id) as tx:
            night = await nights.open_at(tx, server_id, now)
            if night is None:
                raise Refusal("No night is open. /host open starts one.")
            await nights.end(tx, night.id, now)

    async def award_roleplay(self, server_id: int, member: int, gold: int | None) -> tuple[Fighter, int]:
        """For the member's last ranked fight. Returns the fighter and the gold, by default the least allowed."""
        least, most = (await self._rulebook.of(server_id)).economy.roleplay_award
        gold = least if gold is None else gold
        if not least <= gold <= most:
            raise Refusal(f"The roleplay purse is {least} to {most} gp.")
        async with self._store.transaction(server_id) as tx:
            bout = await bouts.last_ranked(tx, server_id, member)
            if bout is None:
                raise Refusal("That member has not finished a ranked fight yet.")
            match_id, fighter_id = bout
            fighter = await fighters.get(tx, server_id, fighter_id)
            if fighter is None or fighter.retired_at is not None:
                raise Refusal("The fighter of that member's last ranked fight has retired.")
            if any(line[:2] == (fighter_id, ROLEPLAY) for line in await ledger.paid_in_match(tx, match_id)):
                raise Refusal(f"{fighter.name} already had the roleplay purse for that fight.")
            await ledger.transfer(
                tx, server_id, ledger.ARENA, fighter_id, gold, ROLEPLAY, at=self._clock(), match_id=match_id
            )
        return fighter, gold
