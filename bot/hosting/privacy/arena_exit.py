"""A member's way out of a server's Arena, once their fights are over: the list, the draw, guilds and gold."""

from dataclasses import replace

from bot.games.arena.ruleset import Ruleset
from bot.hosting.admission import HOUR
from bot.hosting.fighters import known_fighter, retire_fighter
from bot.hosting.guilds import share_out
from bot.hosting.occasions.nights import take_off_the_list
from bot.hosting.occasions.tournament_runner import TournamentRunner
from bot.store import bouts, conduct, departures, fighters, guilds, ledger, nights
from bot.store.departures import Departure
from bot.store.guilds import Guild
from bot.store.privacy import arena_records
from bot.store.session import Reader, Transaction


async def leave_arena(
    tx: Transaction, tournaments: TournamentRunner, rules: Ruleset, server_id: int, member: int, now: int
) -> None:
    for night in await nights.unreported(tx, server_id):
        if any(one.member == member for one in night.fights.contenders):
            await take_off_the_list(tx, night, member, "one of them has left")
    await tournaments.withdraw(tx, server_id, member)
    for guild_id in await arena_records.guilds_led(tx, server_id, member):
        if guild := await guilds.get(tx, server_id, guild_id):
            await _pass_on(tx, guild, now)
    owned = await fighters.ever_owned_by(tx, server_id, member)
    for fighter in owned:
        if fighter.retired_at is None:
            await retire_fighter(tx, fighter, now)
        # The Arena holds the debt until the member makes a fighter again.
        await ledger.transfer(tx, server_id, ledger.ARENA, fighter.id, fighter.debt, "inherited_debt", at=now)
    earlier, bar = await departures.of(tx, server_id, member), await conduct.barred_until(tx, server_id, member)
    window = rules.limits.ranked_hours * HOUR
    met = max((await bouts.meetings(tx, server_id, member, now - window)).values(), default=0)
    departure = Departure(
        fighters_made=earlier.fighters_made + len(owned),
        debt=earlier.debt + sum(fighter.debt for fighter in owned),
        barred_until=bar if bar > now else 0,
        meetings=earlier.meetings_at(now) + met,
        meetings_until=now + window if met else earlier.meetings_until,
    )
    await departures.save(tx, server_id, member, departure)


async def guilds_that_end(db: Reader, server_id: int, member: int) -> set[int]:
    """Those that the member led to their end, or that nobody else is left to lead."""
    led = await arena_records.guilds_led(db, server_id, member)
    return {id_ for id_ in led if all(one.owner_id == member for one in await fighters.in_guild(db, id_))}


async def _pass_on(tx: Transaction, guild: Guild, now: int) -> None:
    """To its best fighter. One who was removed in mid-fight will do, since that fight still needs the treasury."""
    heirs = [one for one in await fighters.in_guild(tx, guild.id) if one.owner_id != guild.leader_id]
    heirs += [await known_fighter(tx, guild.server_id, id_) for id_ in await guilds.fighting_for(tx, guild.id)]
    if heir := next((one for one in heirs if one.owner_id != guild.leader_id and one.retired_at is None), None):
        await fighters.save(tx, replace(heir, guild_id=guild.id))
        await guilds.save(tx, replace(guild, leader_id=heir.owner_id))
    else:
        await share_out(tx, guild, now)
