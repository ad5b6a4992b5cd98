"""Moderation by hosts: cancelling a fight, warning or barring a member, correcting a fighter, and the hosts' log."""

from dataclasses import replace

from bot.arena import repo as arena_repo
from bot.arena.duels.match_type import fight_in
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter, Style
from bot.arena.fighters.service import owned_fighter
from bot.arena.ledger import repo as ledger_repo
from bot.arena.ledger.rules import ARENA
from bot.arena.moderation import repo
from bot.arena.moderation.rules import Act, Host
from bot.arena.nights import repo as night_repo
from bot.arena.nights.service import remove_from_list
from bot.arena.rules.actions import CallOff
from bot.arena.rules.fighter import adjust_points
from bot.arena.rulesets.service import Rulesets
from bot.arena.tournaments.repo import TournamentRow
from bot.arena.venues.outbox import RankChanged, enqueue
from bot.core.clock import DAY
from bot.core.errors import Refusal
from bot.core.paging import Page
from bot.db.protocols import Transaction
from bot.db.store import Service
from bot.matches.presenter import MatchRef
from bot.matches.storage import MatchStorage, enqueue_redraw
from bot.scheduler import repo as scheduler_repo


class Moderation(Service):
    _rulesets: Rulesets
    _storage: MatchStorage

    async def log(self, server_id: int, member: int, number: int) -> Page[Act]:
        """The acts by or about a member; with 0, all."""
        return await repo.acts(self._store.reader, server_id, member, number)

    async def cancel(self, host: Host, named: Fighter) -> Act:
        """Cancels the fighter's fight and refunds all fees and stakes, or else takes them off the night's list."""
        host.require_reason()
        now = self._clock()
        async with self._store.transaction(host.server_id) as tx:
            fighter = await owned_fighter(tx, host.server_id, named.owner_id, named.id)
            if fighter.match_id:
                match = await self._storage.load(tx, MatchRef(host.server_id, fighter.match_id))
                fight, _ = fight_in(match)
                if fight.round and (fight.seated(host.id) or any(bet.player == host.id for bet in fight.bets)):
                    raise Refusal("You fight in this one, or have gold on it, so it takes another host to cancel it.")
                await self._storage.play(tx, match, [CallOff(f"A host cancelled it: {host.why}")])
                await enqueue_redraw(tx, match.ref)
                names = " vs ".join(one.stats.name for one in fight.combatants)
                return await log_act(tx, host, f"cancelled {names}", now, fighter=fighter)
            night = await night_repo.current(tx, host.server_id, now)
            if night is None or fighter.id not in (one.fighter_id for one in night.fights.contenders):
                raise Refusal(f"{fighter.name} is in no fight, and not on the list.")
            pairing = await remove_from_list(tx, night, fighter.owner_id, "a host has cancelled it")
            what = f"took {pairing.title if pairing else fighter.name} off the list"
            return await log_act(tx, host, what, now, fighter=fighter)

    async def warn(self, host: Host, member: int, bar_days: int | None) -> Act:
        """A bar replaces any earlier one, so 0 days lifts it. A fight under way plays on."""
        host.require_reason()
        if member == host.id:
            raise Refusal("It takes another host to warn you, or to change your bar.")
        now, what = self._clock(), "warned"
        async with self._store.transaction(host.server_id) as tx:
            if bar_days == 0 and await repo.barred_until(tx, host.server_id, member) <= now:
                raise Refusal("That member is not barred.")
            if bar_days is not None:
                await repo.bar(tx, host.server_id, member, now + bar_days * DAY)
                departure = await arena_repo.departure(tx, host.server_id, member, now)
                await arena_repo.save_departure(tx, host.server_id, member, departure._replace(barred_until=0))
                what = f"gave a {bar_days}-day bar to" if bar_days else "lifted the bar on"
            if bar_days and (night := await night_repo.current(tx, host.server_id, now)):
                await remove_from_list(tx, night, member, "a host has barred one of them")
            return await log_act(tx, host, what, now, member=member)

    async def adjust(self, host: Host, named: Fighter, gold: int, points: int, *, clear_style: bool = False) -> Act:
        host.require_reason()
        if not (gold or points or clear_style):
            raise Refusal("Say how much gold or how many points to add. A number below 0 takes away.")
        if named.owner_id == host.id and max(gold, points) > 0:
            raise Refusal("It takes another host to add to your own fighter.")
        now = self._clock()
        async with self._store.transaction(host.server_id) as tx:
            fighter = await owned_fighter(tx, host.server_id, named.owner_id, named.id)
            if fighter.match_id and (gold or points):
                raise Refusal(f"{fighter.name} is in a fight. Wait for its end, or use /host cancel.")
            if -gold > fighter.gold or -points > fighter.rank_points:
                raise Refusal(f"{fighter.name} has only {fighter.gold} gp and {fighter.rank_points} rank points.")
            build = adjust_points(await self._rulesets.of(host.server_id), fighter.build, points)
            await fighter_repo.save(tx, replace(fighter, build=build, rank_points=fighter.rank_points + points))
            await ledger_repo.transfer(tx, host.server_id, ARENA, fighter.id, gold, "correction", at=now)
            await enqueue(tx, host.server_id, RankChanged(fighter.owner_id))
            if clear_style:
                await fighter_repo.save_style(tx, host.server_id, fighter.id, Style())
            changes = [
                f"{gold:+} gp" if gold else "",
                f"{points:+} points" if points else "",
                "portrait and lines removed" if clear_style else "",
            ]
            what = f"corrected {fighter.name}: {', '.join(filter(None, changes))}"
            return await log_act(tx, host, what, now, fighter=fighter, points=points)


async def log_act(
    tx: Transaction,
    host: Host,
    what: str,
    now: int,
    *,
    member: int | None = None,
    fighter: Fighter | None = None,
    points: int = 0,
    tournament: TournamentRow | None = None,
) -> Act:
    """Call it in the act's transaction. `what` is plain text that follows the host's name.

    Also marks the open night, if any, as having a host.
    """
    about = fighter.owner_id if fighter else member
    act = Act(now, host.id, what, host.why, about, fighter.id if fighter else None, points)
    if tournament:
        act = act._replace(tournament_id=tournament.id, tournament_name=tournament.state.options.name)
    await repo.record(tx, host.server_id, act)
    if (night := await night_repo.open_at(tx, host.server_id, now)) and not night.fights.hosted:
        night.fights.hosted = True
        await night_repo.save(tx, night)
    await scheduler_repo.wake(tx, host.server_id)
    return act
