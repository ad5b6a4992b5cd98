"""A member's way out of a server's Arena, once their fights are over: the list, the draw, guilds and gold."""

from dataclasses import replace

from bot.games.arena.ruleset import Ruleset
from bot.hosting.admission import HOUR
from bot.hosting.fighters import Fighter, known_fighter, retire_fighter
from bot.hosting.guilds import share_out
from bot.hosting.occasions.nights import take_off_the_list
from bot.hosting.occasions.tournament_runner import TournamentRunner
from bot.hosting.privacy.damage import skipping_damage
from bot.store import bouts, conduct, departures, fighters, guilds, ledger, nights
from bot.store.departures import Departure
from bot.store.guilds import Guild
from bot.store.privacy import arena_records
from bot.store.session import Reader, Transaction

GOLD_KEPT_SECONDS = 30 * 24 * HOUR
"""For a debt, and the count of fighters that got starting gold. Playing for so long earns more than waiting it out."""


async def leave_arena(
    tx: Transaction, tournaments: TournamentRunner, rules: Ruleset, server_id: int, member: int, now: int
) -> None:
    async with skipping_damage(tx, server_id, "a night's list"):
        for night in await nights.unreported(tx, server_id):
            if any(one.member == member for one in night.fights.contenders):
                await take_off_the_list(tx, night, member, "one of them has left")
    async with skipping_damage(tx, server_id, "a tournament"):
        await tournaments.withdraw(tx, server_id, member)
    for guild_id in await arena_records.guilds_led(tx, server_id, member):
        async with skipping_damage(tx, server_id, "a guild"):
            if guild := await guilds.get(tx, server_id, guild_id):
                await _pass_on(tx, guild, now)
    owned = await fighters.ever_owned_by(tx, server_id, member)
    for fighter in owned:
        if fighter.retired_at is None:
            await retire_fighter(tx, fighter, now)
        # The Arena holds the debt until the member makes a fighter again.
        await ledger.transfer(tx, server_id, ledger.ARENA, fighter.id, fighter.debt, "inherited_debt", at=now)
    await departures.save(tx, server_id, member, await _departure(tx, rules, server_id, member, owned, now))


async def _departure(
    db: Reader, rules: Ruleset, server_id: int, member: int, owned: list[Fighter], now: int
) -> Departure:
    earlier, bar = await departures.of(db, server_id, member, now), await conduct.barred_until(db, server_id, member)
    window = rules.limits.ranked_hours * HOUR
    met = max((await bouts.meetings(db, server_id, member, now - window)).values(), default=0)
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
    heirs = [one for one in await fighters.in_guild(tx, guild.id) if one.owner_id != guild.leader_id]
    heirs += [await known_fighter(tx, guild.server_id, id_) for id_ in await guilds.fighting_for(tx, guild.id)]
    if heir := next((one for one in heirs if one.owner_id != guild.leader_id and one.retired_at is None), None):
        await fighters.save(tx, replace(heir, guild_id=guild.id))
        await guilds.save(tx, replace(guild, leader_id=heir.owner_id))
    else:
        await share_out(tx, guild, now)
