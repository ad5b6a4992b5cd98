"""A member's way out of a server's Arena, once their fights are over: the list, the draw, guilds and gold."""

from dataclasses import replace

from bot.arena.departures import repo as departure_repo
from bot.arena.departures.repo import Departure
from bot.arena.duels import repo as duel_repo
from bot.arena.duels.admission import HOUR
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
from bot.arena.nights.service import take_off_the_list
from bot.arena.privacy import repo
from bot.arena.rules.ruleset import Ruleset
from bot.arena.tournaments.runner import TournamentRunner
from bot.db.protocols import Reader, Transaction
from bot.privacy.damage import skipping_damage

GOLD_KEPT_SECONDS = 30 * 24 * HOUR
"""For a debt, and the count of fighters that got starting gold. Playing for so long earns more than waiting it out."""


async def leave_arena(
    tx: Transaction, tournaments: TournamentRunner, rules: Ruleset, server_id: int, member: int, now: int
) -> None:
    async with skipping_damage(tx, server_id, "a night's list"):
        for night in await night_repo.unreported(tx, server_id):
            if any(one.member == member for one in night.fights.contenders):
                await take_off_the_list(tx, night, member, "one of them has left")
    async with skipping_damage(tx, server_id, "a tournament"):
        await tournaments.withdraw(tx, server_id, member)
    for guild_id in await repo.guilds_led(tx, server_id, member):
        async with skipping_damage(tx, server_id, "a guild"):
            if guild := await guild_repo.get(tx, server_id, guild_id):
                await _pass_on(tx, guild, now)
    owned = await fighter_repo.ever_owned_by(tx, server_id, member)
    for fighter in owned:
        if fighter.retired_at is None:
            await retire_fighter(tx, fighter, now)
        # The Arena holds the debt until the member makes a fighter again.
        await ledger_repo.transfer(tx, server_id, ARENA, fighter.id, fighter.debt, "inherited_debt", at=now)
    await departure_repo.save(tx, server_id, member, await _departure(tx, rules, server_id, member, owned, now))


async def _departure(
    db: Reader, rules: Ruleset, server_id: int, member: int, owned: list[Fighter], now: int
) -> Departure:
    earlier, bar = (
        await departure_repo.of(db, server_id, member, now),
        await moderation_repo.barred_until(db, server_id, member),
    )
    window = rules.limits.ranked_hours * HOUR
    met = max((await duel_repo.meetings(db, server_id, member, now - window)).values(), default=0)
    made = min(earlier.fighters_made + len(owned), rules.economy.funded_fighters)
    debt = earlier.debt + sum(fighter.debt for fighter in owned)
    return Departure(
        fighters_made=made,
        debt=debt,
        gold_until=(now + GOLD_KEPT_SECONDS if owned else earlier.gold_until) if made or debt else 0,
        barred_until=bar if bar > now else 0,
        meetings=earlier.meetings + met,
        meetings_until=now + window if met else earlier.meetings_until,
    )


async def _pass_on(tx: Transaction, guild: Guild, now: int) -> None:
    """To its best fighter. One who was removed in mid-fight will do, since that fight still needs the treasury."""
    heirs = [one for one in await fighter_repo.in_guild(tx, guild.id) if one.owner_id != guild.leader_id]
    heirs += [await known_fighter(tx, guild.server_id, id_) for id_ in await guild_repo.fighting_for(tx, guild.id)]
    if heir := next((one for one in heirs if one.owner_id != guild.leader_id and one.retired_at is None), None):
        await fighter_repo.save(tx, replace(heir, guild_id=guild.id))
        await guild_repo.save(tx, replace(guild, leader_id=heir.owner_id))
    else:
        await disband_guild(tx, guild, now)
