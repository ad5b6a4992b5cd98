"""Founding, joining and running guilds. A fighter belongs to one, and a member acts through their active fighter."""

from dataclasses import replace
from typing import NamedTuple

from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter, require_experience, require_idle
from bot.arena.fighters.service import active_fighter, require_may_leave_guild
from bot.arena.guilds import repo
from bot.arena.guilds.rules import Guild, checked_tithe, require_leader, require_room
from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA, LedgerLine
from bot.arena.rulesets.service import Rulesets
from bot.core import names
from bot.core.errors import Refusal
from bot.core.paging import Page
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service


class Roster(NamedTuple):
    guild: Guild
    fighters: list[Fighter]


class Guilds(Service):
    _rulesets: Rulesets

    async def names(self, server_id: int) -> dict[int, str]:
        return await repo.names(self._store.reader, server_id)

    async def id_of(self, server_id: int, name: str) -> int:
        known = await self.names(server_id)
        return names.find(name, list(known), known.__getitem__, missing="This server has no guild")

    async def roster(self, server_id: int, guild_id: int) -> Roster:
        db = self._store.reader
        return Roster(await _guild(db, server_id, guild_id), await fighter_repo.in_guild(db, guild_id))

    async def own(self, server_id: int, member: int) -> Roster:
        _, guild = await _membership(self._store.reader, server_id, member)
        return await self.roster(server_id, guild.id)

    async def led_by(self, server_id: int, member: int) -> Guild:
        return await _led_by(self._store.reader, server_id, member)

    async def standings(self, server_id: int, number: int) -> Page[Guild]:
        return await repo.standings(self._store.reader, server_id, number)

    async def ledger_page(self, guild: Guild, number: int) -> Page[LedgerLine]:
        return await ledger_repo.page(self._store.reader, guild.id, number)

    async def found(self, server_id: int, member: int, name: str, tithe: int) -> Roster:
        guild = Guild(new_id(), server_id, names.validate(name), member, checked_tithe(tithe))
        async with self._store.transaction(server_id) as tx:
            fighter = await _unaffiliated(tx, server_id, member)
            for taken in (await repo.names(tx, server_id)).values():
                if names.key(taken) == names.key(guild.name):
                    raise Refusal(f"This server already has a guild called {taken}. Choose another name.")
            await repo.insert(tx, guild, names.key(guild.name), self._clock())
            await fighter_repo.save(tx, replace(fighter, guild_id=guild.id))
        return await self.roster(server_id, guild.id)

    async def invite(self, server_id: int, leader: int, member: int) -> Guild:
        async with self._store.transaction(server_id) as tx:
            guild = await _led_by(tx, server_id, leader)
            require_room(guild)
            await repo.invite(tx, guild, member)
        return guild

    async def join(self, server_id: int, member: int, guild_id: int) -> tuple[Fighter, Guild]:
        async with self._store.transaction(server_id) as tx:
            guild = await _guild(tx, server_id, guild_id)
            fighter = await _unaffiliated(tx, server_id, member)
            require_room(guild)
            if not await repo.use_invitation(tx, guild.id, member) and guild.leader_id != member:
                raise Refusal(f"Joining {guild.name} needs an invitation. Its leader can send one with /guild invite.")
            await fighter_repo.save(tx, replace(fighter, guild_id=guild.id))
        return fighter, guild

    async def leave(self, server_id: int, member: int) -> tuple[Fighter, Guild]:
        async with self._store.transaction(server_id) as tx:
            fighter, guild = await _membership(tx, server_id, member)
            require_idle(fighter)
            await require_may_leave_guild(tx, fighter)
            await fighter_repo.save(tx, replace(fighter, guild_id=None))
        return fighter, guild

    async def remove(self, server_id: int, leader: int, name: str) -> tuple[Fighter, Guild]:
        """A fight that was already accepted keeps its guild and tithe."""
        async with self._store.transaction(server_id) as tx:
            guild = await _led_by(tx, server_id, leader)
            fighter = await _fighter_of(tx, guild, name)
            await require_may_leave_guild(tx, fighter)
            await fighter_repo.save(tx, replace(fighter, guild_id=None))
        return fighter, guild

    async def hand_over(self, server_id: int, member: int, new_leader: int, *, departed: int | None = None) -> Guild:
        """Only the leader may, unless they are `departed` (have left the server). Then anyone in the guild may."""
        async with self._store.transaction(server_id) as tx:
            _, guild = await _membership(tx, server_id, member)
            if guild.leader_id != departed:
                await _led_by(tx, server_id, member)
            if new_leader == guild.leader_id:
                raise Refusal(f"That member leads {guild.name} already.")
            if all(one.owner_id != new_leader for one in await fighter_repo.in_guild(tx, guild.id)):
                raise Refusal(f"That member has no fighter in {guild.name}.")
            await repo.save(tx, replace(guild, leader_id=new_leader))
        return guild

    async def set_tithe(self, server_id: int, leader: int, tithe: int) -> Guild:
        async with self._store.transaction(server_id) as tx:
            guild = replace(await _led_by(tx, server_id, leader), tithe=checked_tithe(tithe))
            await repo.save(tx, guild)
        return guild

    async def give(self, server_id: int, member: int, gold: int) -> tuple[Fighter, Guild]:
        async with self._store.transaction(server_id) as tx:
            fighter, guild = await _membership(tx, server_id, member)
            require_idle(fighter)
            require_experience(await self._rulesets.of(server_id), fighter, "give gold")
            if not 0 < gold <= fighter.gold:
                raise Refusal(f"{fighter.name} has {fighter.gold} gp to give.")
            await ledger_repo.transfer(tx, server_id, fighter.id, guild.id, gold, "gift", at=self._clock())
        return fighter, replace(guild, treasury=guild.treasury + gold)

    async def pay(self, server_id: int, leader: int, name: str, gold: int) -> tuple[Fighter, Guild]:
        async with self._store.transaction(server_id) as tx:
            guild = await _led_by(tx, server_id, leader)
            fighter = await _fighter_of(tx, guild, name)
            if not 0 < gold <= guild.spare_gold:
                kept = f", since {guild.promised} gp is promised for fees" if guild.promised else ""
                raise Refusal(f"{guild.name} can pay up to {guild.spare_gold} gp{kept}.")
            await ledger_repo.transfer(tx, server_id, guild.id, fighter.id, gold, "guild_pay", at=self._clock())
        return fighter, replace(guild, treasury=guild.treasury - gold)

    async def disband(self, server_id: int, leader: int, guild_id: int) -> tuple[Guild, int]:
        """Also returns each fighter's share of the treasury."""
        now = self._clock()
        async with self._store.transaction(server_id) as tx:
            guild = await _guild(tx, server_id, guild_id)
            require_leader(guild, leader)
            if await repo.fighting_for(tx, guild.id):
                raise Refusal(f"A fight is under way for {guild.name}. Disband it once that is over.")
            return guild, await disband_guild(tx, guild, now)


async def disband_guild(tx: Transaction, guild: Guild, now: int) -> int:
    """Shares the treasury equally, with the remainder to the Arena. Returns each fighter's share."""
    share, remainder = divmod(guild.treasury, guild.size)
    for fighter in await fighter_repo.in_guild(tx, guild.id):
        await ledger_repo.transfer(tx, guild.server_id, guild.id, fighter.id, share, "guild_share", at=now)
    await ledger_repo.transfer(tx, guild.server_id, guild.id, ARENA, remainder, "odd_coins", at=now)
    await repo.disband(tx, guild.id, now)
    return share


async def _guild(db: Reader, server_id: int, guild_id: int) -> Guild:
    guild = await repo.get(db, server_id, guild_id)
    if guild is None:
        raise Refusal("That guild has been disbanded.")
    return guild


async def _membership(db: Reader, server_id: int, member: int) -> tuple[Fighter, Guild]:
    fighter = await active_fighter(db, server_id, member)
    if fighter.guild_id is None:
        raise Refusal(f"{fighter.name} is in no guild. /guild standings lists them, and /guild found makes one.")
    return fighter, await _guild(db, server_id, fighter.guild_id)


async def _unaffiliated(db: Reader, server_id: int, member: int) -> Fighter:
    fighter = await active_fighter(db, server_id, member)
    if fighter.guild_id:
        guild = await _guild(db, server_id, fighter.guild_id)
        raise Refusal(f"{fighter.name} is already in {guild.name}, and a fighter has one guild.")
    require_idle(fighter)
    return fighter


async def _led_by(db: Reader, server_id: int, member: int) -> Guild:
    _, guild = await _membership(db, server_id, member)
    require_leader(guild, member)
    return guild


async def _fighter_of(db: Reader, guild: Guild, name: str) -> Fighter:
    fighters = await fighter_repo.in_guild(db, guild.id)
    return names.find(name, fighters, lambda one: one.name, missing=f"{guild.name} has no fighter")
