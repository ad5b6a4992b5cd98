"""The Arena's privacy hook. A member who leaves gives up their places, their guilds and their gold."""

from dataclasses import replace

from pydantic import TypeAdapter

from bot.arena import repo
from bot.arena.duels import repo as duel_repo
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter
from bot.arena.fighters.service import known_fighter, retire_fighter
from bot.arena.guilds import repo as guild_repo
from bot.arena.guilds.rules import Guild
from bot.arena.guilds.service import disband_guild
from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.arena.moderation import repo as moderation_repo
from bot.arena.nights import repo as night_repo
from bot.arena.nights.service import remove_from_list
from bot.arena.redaction import redact_arena
from bot.arena.repo import Departure
from bot.arena.rules.fighter import Build, starting_build
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rulesets.service import Rulesets
from bot.arena.standings import repo as standings_repo
from bot.arena.tournaments.service import Tournaments
from bot.core.clock import DAY, HOUR, Clock
from bot.core.errors import DAMAGE
from bot.db.hooks import Leaver, PrivacyHook, Record, record_for, skipping_damage
from bot.db.protocols import Reader, Transaction
from bot.db.store import Store

GOLD_KEPT_SECONDS = 30 * DAY
"""How long a debt, and the count of fighters that got starting gold, outlast a deletion."""


class ArenaPrivacy(PrivacyHook):
    def __init__(self, store: Store, clock: Clock, rulesets: Rulesets, tournaments: Tournaments) -> None:
        super().__init__(repo.TABLES)
        self._store = store
        self._clock = clock
        self._rulesets = rulesets
        self._tournaments = tournaments

    async def other_meanings(self, db: Reader, id_: int) -> list[str]:
        found = await super().other_meanings(db, id_)
        if await repo.is_in_a_venue_or_schedule(db, id_):
            found.append("channel or message")
        return found

    async def export_retained(self, db: Reader, member: int) -> list[Record]:
        departures = await repo.departures(db, member, self._clock())
        return [{"kind": "departures", "server_id": id_} | one._asdict() for id_, one in departures.items()]

    async def export(self, db: Reader, server_id: int, member: int) -> list[Record]:
        records = await super().export(db, server_id, member)
        for table, rows in (await repo.rows_of_fighters(db, server_id, member)).items():
            records += [record_for(member, table, row) for row in rows]
        return records

    async def prepare(self, leaver: Leaver) -> None:
        """Reset the member's damaged builds, since their fighters must load in order to forfeit and retire."""
        server_id, member, _ = leaver
        db = self._store.reader
        for id_ in await repo.FIGHTERS.unreadable(db, "build", Build, server_id=server_id, owner_id=member):
            rules = await self._rules(server_id)
            default = TypeAdapter(Build).dump_json(starting_build(rules, next(iter(rules.classes)))).decode()
            async with self._store.transaction(server_id) as tx:
                await repo.FIGHTERS.overwrite(tx, "build", id_, default)

    async def granted_roles(self, db: Reader, leaver: Leaver) -> list[int]:
        role_id = await standings_repo.rank_role(db, leaver.server_id, leaver.member)
        return [role_id] if role_id else []

    async def leave(self, tx: Transaction, leaver: Leaver) -> None:
        """The hook for matches has already ended the member's fights."""
        server_id, member, _ = leaver
        now = self._clock()
        async with skipping_damage(tx, server_id, "a night's list"):
            for night in await night_repo.unreported(tx, server_id):
                if any(one.member == member for one in night.fights.contenders):
                    await remove_from_list(tx, night, member, "one of them has left")
        async with skipping_damage(tx, server_id, "a tournament"):
            await self._tournaments.withdraw(tx, server_id, member)
        for guild_id in await repo.guilds_led(tx, server_id, member):
            async with skipping_damage(tx, server_id, "a guild"):
                if guild := await guild_repo.get(tx, server_id, guild_id):
                    await _hand_over_or_disband(tx, guild, now)
        owned = await fighter_repo.ever_owned_by(tx, server_id, member)
        for fighter in owned:
            if fighter.retired_at is None:
                await retire_fighter(tx, fighter, now)
            # The Arena holds the debt until the member makes a fighter again.
            await ledger_repo.transfer(tx, server_id, ARENA, fighter.id, fighter.debt, "inherited_debt", at=now)
        departure = await _departure(tx, await self._rules(server_id), leaver, owned, now)
        await repo.save_departure(tx, server_id, member, departure)

    async def redact(self, tx: Transaction, leaver: Leaver) -> None:
        await redact_arena(tx, leaver)

    def forget_server(self, server_id: int) -> None:
        self._rulesets.forget(server_id)

    async def delete_expired(self, tx: Transaction, now: int) -> None:
        await repo.delete_expired_departures(tx, now)

    async def _rules(self, server_id: int) -> Ruleset:
        try:
            return await self._rulesets.of(server_id)
        except DAMAGE:
            return self._rulesets.standard().rules


async def _departure(db: Reader, rules: Ruleset, leaver: Leaver, owned: list[Fighter], now: int) -> Departure:
    """What must outlast the deletion so that deleting gains nothing, added to what an earlier one left."""
    server_id, member, _ = leaver
    earlier = await repo.departure(db, server_id, member, now)
    barred_until = await moderation_repo.barred_until(db, server_id, member)
    window = rules.limits.ranked_hours * HOUR
    meetings = max((await duel_repo.meetings(db, server_id, member, now - window)).values(), default=0)
    fighters_made = min(earlier.fighters_made + len(owned), rules.economy.funded_fighters)
    debt = earlier.debt + sum(fighter.debt for fighter in owned)
    gold_until = now + GOLD_KEPT_SECONDS if owned else earlier.gold_until
    return Departure(
        fighters_made=fighters_made,
        debt=debt,
        gold_until=gold_until if fighters_made or debt else 0,
        barred_until=barred_until if barred_until > now else 0,
        meetings=earlier.meetings + meetings,
        meetings_until=now + window if meetings else earlier.meetings_until,
    )


async def _hand_over_or_disband(tx: Transaction, guild: Guild, now: int) -> None:
    """Pass the guild to its best fighter, or else to one removed in mid-fight, whose fight needs the treasury."""
    heirs = [one for one in await fighter_repo.in_guild(tx, guild.id) if one.owner_id != guild.leader_id]
    heirs += [await known_fighter(tx, guild.server_id, id_) for id_ in await guild_repo.fighting_for(tx, guild.id)]
    if heir := next((one for one in heirs if one.owner_id != guild.leader_id and one.retired_at is None), None):
        await fighter_repo.save(tx, replace(heir, guild_id=guild.id))
        await guild_repo.save(tx, replace(guild, leader_id=heir.owner_id))
    else:
        await disband_guild(tx, guild, now)
