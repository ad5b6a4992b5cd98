"""Arena nights: members look for opponents, and `advance` pairs them and calls them to the rings."""

from dataclasses import dataclass, replace

from bot.arena.duels.service import Admission
from bot.arena.fighters.rules import Fighter
from bot.arena.fighters.service import active_fighter, known_fighter
from bot.arena.nights import repo
from bot.arena.nights.report import Report, report_of
from bot.arena.nights.rules import FightList, Night, NightPhase, Pairing, contender
from bot.arena.rules.payout import require_near_ranks
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Competition, CompetitionKind, EndingKind, Terms
from bot.arena.rulesets.service import Rulesets
from bot.arena.standings.service import award_title, title_holder
from bot.arena.tournaments import repo as tournament_repo
from bot.arena.venues.outbox import Notice, NoticeType, enqueue
from bot.arena.venues.repo import can_post, save_venue, venue_place, venues_of
from bot.arena.venues.rings import BUSY_POLL_SECONDS, Rings, RingView
from bot.arena.venues.venue import Venue
from bot.core.clock import HOUR
from bot.core.errors import Refusal
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service
from bot.live.delivery import Placement
from bot.scheduler import repo as scheduler_repo
from bot.servers.service import Area, Settings

CALL_SECONDS = 60
"""Pairs that enter this soon after the call for fights go ahead of those that entered before it."""
SEEKING_SECONDS = 60
"""The wait before the bot pairs a member who is looking, which gives a nearer opponent time to turn up."""
MIN_MEMBERS_FOR_TITLE = 3
"""So that two friends cannot take the vacant title on an otherwise empty night."""


class NoNight(Refusal):
    def __init__(self) -> None:
        super().__init__("No arena night is on. /arena challenge starts a fight at once, and /host open a night.")


@dataclass(frozen=True)
class NightView:
    id: int
    rules: Ruleset
    phase: NightPhase
    opens_at: int
    last_call: int
    ends_at: int
    fights: FightList
    rings: list[RingView]
    channel_id: int | None
    has_role: bool


class Nights(Service):
    _rulesets: Rulesets
    _settings: Settings
    _admission: Admission
    _rings: Rings

    async def view(self, server_id: int, night_id: int | None = None) -> NightView:
        """With no id, it shows the current night, even if only its last fights are left."""
        db, now, rules = self._store.reader, self._clock(), await self._rulesets.of(server_id)
        night = await repo.get(db, server_id, night_id) if night_id else await _last_unreported(db, server_id)
        if night is None:
            raise NoNight
        venue = (await venues_of(db, server_id)).get(night.id)
        in_rings = {ring: pairing.match_id for ring, pairing in night.fights.rings.items() if pairing.match_id}
        return NightView(
            id=night.id,
            rules=rules,
            phase=night.phase(rules, now),
            opens_at=night.opens_at,
            last_call=night.last_call(rules),
            ends_at=night.ends_at,
            fights=night.fights,
            rings=await self._rings.views(db, server_id, in_rings),
            channel_id=venue.channel_id if venue else None,
            has_role=bool((await self._settings.of(server_id)).ping_role),
        )

    async def place(self, server_id: int) -> Placement | None:
        """Where the current night is held, if there is one."""
        db = self._store.reader
        night = await _last_unreported(db, server_id)
        return await venue_place(db, server_id, night.id) if night else None

    async def report(self, server_id: int, night_id: int | None = None) -> Report | None:
        """With no id, it reports on the night that is open, or else on the last one."""
        db = self._store.reader
        night = await (repo.get(db, server_id, night_id) if night_id else repo.latest(db, server_id, self._clock()))
        return await report_of(db, await self._rulesets.of(server_id), night) if night else None

    async def seek(self, server_id: int, member: int, *, at_once: bool) -> Pairing | None:
        """Look for an opponent. With `at_once`, take the best who is looking now, if there is one."""
        now, pairing = self._clock(), None
        async with self._store.transaction(server_id) as tx:
            night, rules = await require_night(tx, server_id, now), await self._rulesets.of(server_id)
            night.require_list_open(rules, now)
            fighter = await active_fighter(tx, server_id, member)
            await self._admission.require_fit(tx, fighter)
            if not await self._rings.is_free(tx, fighter):
                raise Refusal("You are in a fight. Look for the next one when it is over.")
            night.fights.seek(contender(fighter), now)
            met = await self._admission.meetings(tx, server_id, rules, member)
            if at_once and (rival := night.fights.best_rival(rules, contender(fighter), met)):
                terms = Terms(roleplay_pace=(await self._settings.of(server_id)).roleplay_pace)
                pairing = night.fights.enter(rival, contender(fighter), terms, early=now < night.opens_at)
            await repo.save(tx, night)
            await scheduler_repo.wake(tx, server_id)
        return pairing

    async def leave(self, server_id: int, member: int) -> None:
        async with self._store.transaction(server_id) as tx:
            night = await require_night(tx, server_id, self._clock())
            leaver = next((one for one in night.fights.contenders if one.member == member), None)
            if leaver is None:
                raise Refusal("You are not looking for an opponent, nor waiting on the list.")
            await remove_from_list(tx, night, member, f"{leaver.name} has left the list")

    async def advance(self, tx: Transaction, server_id: int) -> list[int]:
        """Do all that is due: open, pair, fill the rings and close. Returns the times at which to be called again."""
        rules = await self._rulesets.of(server_id)
        wakeups = await self._open_scheduled(tx, server_id, rules)
        for night in await repo.unreported(tx, server_id):
            wakeups += await self._run(tx, rules, night)
            await repo.save(tx, night)
        return wakeups

    async def _open_scheduled(self, tx: Transaction, server_id: int, rules: Ruleset) -> list[int]:
        """A night whose start the bot missed still opens, if there is time left for a fight."""
        schedule, now = await repo.schedule(tx, server_id), self._clock()
        if schedule is None:
            return []
        length, timers = schedule.hours * HOUR, rules.timers
        start = schedule.next_start(min(now - length + timers.last_call, now - 1))
        if now < start - timers.gathering:
            return [start - timers.gathering]
        other = await repo.current(tx, server_id, now)
        if other and now < start:  # It takes the weekly night's place only if it is still on by then.
            return [other.ends_at, start]
        if not other and Area.ARENA not in (await self._settings.of(server_id)).areas_off:
            await create_night(tx, server_id, schedule.place, schedule.host_id, max(start, now), start + length)
        schedule = replace(schedule, after=start)
        await repo.save_schedule(tx, server_id, schedule)
        return [schedule.next_start(now) - timers.gathering]

    async def _run(self, tx: Transaction, rules: Ruleset, night: Night) -> list[int]:
        now, fights = self._clock(), night.fights
        phase = night.phase(rules, now)
        await self._clear_rings(tx, night)
        if phase is NightPhase.GATHERING:
            return [night.opens_at]
        if phase is not NightPhase.OPEN and not fights.last_call_told and fights.contenders:
            unless = "" if phase is NightPhase.CLOSING else ", unless a host says so"
            text = f"No more fights are called tonight{unless}."
            waiting = tuple(one.member for one in fights.contenders)
            await enqueue(tx, night.server_id, Notice(night.id, NoticeType.LAST_CALL, text, waiting))
        fights.last_call_told = phase is not NightPhase.OPEN
        if phase is NightPhase.CLOSING:
            await self._close(tx, rules, night)
            return []
        if not fights.announced:
            fights.announced = True
            role = (await self._settings.of(night.server_id)).ping_role
            await enqueue(tx, night.server_id, Notice(night.id, NoticeType.CALL_FOR_FIGHTS, role_id=role))
        if phase is NightPhase.OPEN:
            await self._pair_seekers(tx, rules, night)
        else:
            fights.seekers = []
        if now >= night.opens_at + CALL_SECONDS:
            fights.admit_early()
        wakeups = [night.opens_at + CALL_SECONDS, night.last_call(rules), night.ends_at]
        wakeups += [seeker.since + SEEKING_SECONDS for seeker in fights.seekers]
        if await can_post(tx, night.server_id, night.id):
            is_held_up = await self._fill_rings(tx, rules, night, phase)
            if is_held_up:
                wakeups.append(now + BUSY_POLL_SECONDS)
        return wakeups

    async def _clear_rings(self, tx: Transaction, night: Night) -> None:
        for ring, pairing in list(night.fights.rings.items()):
            assert pairing.match_id
            fight = await self._rings.fight(tx, night.server_id, pairing.match_id)
            if fight and not fight.ending:
                continue
            del night.fights.rings[ring]
            ending = fight.ending if fight else None
            if ending and ending.how is EndingKind.EXPIRED:
                night.fights.no_shows += 1
            elif not ending or not ending.sides:
                night.fights.dropped += 1

    async def _pair_seekers(self, db: Reader, rules: Ruleset, night: Night) -> None:
        fights, terms = night.fights, Terms(roleplay_pace=(await self._settings.of(night.server_id)).roleplay_pace)
        for seeker in list(fights.seekers):
            if seeker in fights.seekers and self._clock() >= seeker.since + SEEKING_SECONDS:
                met = await self._admission.meetings(db, night.server_id, rules, seeker.contender.member)
                if rival := fights.best_rival(rules, seeker.contender, met):
                    fights.enter(seeker.contender, rival, terms, early=False)

    async def _fill_rings(self, tx: Transaction, rules: Ruleset, night: Night, phase: NightPhase) -> bool:
        """Returns whether a pair is held up by another fight. It keeps its place, and those behind go ahead."""
        fights, server_id, held_up = night.fights, night.server_id, False
        ring_count = (await self._settings.of(server_id)).rings
        for pairing in list(fights.waiting):
            if not pairing.summoned and (phase is not NightPhase.OPEN or len(fights.rings) >= ring_count):
                continue
            pair = [await known_fighter(tx, server_id, one.fighter_id) for one in pairing.pair]
            if await self._is_held_up(tx, pair):
                held_up = True
            elif reason := await self._reason_to_drop(tx, rules, pair):
                fights.drop(pairing)
                text = f"Fight {pairing.number}, {pairing.title}, is off. {reason}"
                await enqueue(tx, server_id, Notice(night.id, NoticeType.DROPPED, text, tuple(pairing.members)))
            else:
                await self._call(tx, night, pairing, pair)
        if phase is NightPhase.OPEN and fights.waiting and not fights.waiting[0].alerted:
            up_next = fights.waiting[0]
            up_next.alerted = True
            text = f"Fight {up_next.number}, {up_next.title}, is next. Stay close."
            await enqueue(tx, server_id, Notice(night.id, NoticeType.UP_NEXT, text, tuple(up_next.members)))
        return held_up

    async def _is_held_up(self, db: Reader, pair: list[Fighter]) -> bool:
        tournament = await tournament_repo.live(db, pair[0].server_id)
        if tournament and tournament.state.bracket and any(tournament.state.still_has(one.owner_id) for one in pair):
            return True
        return not all([await self._rings.is_free(db, one) for one in pair])

    async def _reason_to_drop(self, db: Reader, rules: Ruleset, pair: list[Fighter]) -> str | None:
        """Why the pair may no longer fight, if something has changed since it was listed."""
        one, other = pair
        try:
            require_near_ranks(rules, one.rank_points, other.rank_points)
            for fighter in pair:
                await self._admission.require_fit(db, fighter)
        except Refusal as refusal:
            return str(refusal)
        unranked = await self._admission.why_unranked(db, one.server_id, rules, one.owner_id, [other.owner_id])
        return "They have had their ranked fights for today." if unranked else None

    async def _call(self, tx: Transaction, night: Night, pairing: Pairing, pair: list[Fighter]) -> None:
        fights, ring = night.fights, night.fights.free_ring
        competition = Competition(
            CompetitionKind.NIGHT, night.id, f"Fight {pairing.number}", audience_votes=not fights.hosted
        )
        match_id = await self._rings.call(tx, ring, pair, fights.conditions.on(pairing.terms), competition)
        fights.send_to(ring, pairing, match_id)

    async def _close(self, tx: Transaction, rules: Ruleset, night: Night) -> None:
        fights, server_id, now = night.fights, night.server_id, self._clock()
        for one in fights.contenders:
            fights.leave(one.member)
        if fights.rings:
            return
        night.reported = True
        if not fights.announced:
            return
        await enqueue(tx, server_id, Notice(night.id, NoticeType.REPORT))
        if not await title_holder(tx, server_id, now):
            await self._give_title(tx, rules, night)

    async def _give_title(self, tx: Transaction, rules: Ruleset, night: Night) -> None:
        server_id, table = night.server_id, (await report_of(tx, rules, night)).table
        fighters = [await known_fighter(tx, server_id, one.fighter_id) for one in table]
        if len({one.owner_id for one in fighters}) < MIN_MEMBERS_FOR_TITLE or not table[0].wins:
            return
        best = fighters[0]
        if best.retired_at is None:
            await award_title(tx, server_id, rules, best.id, self._clock())
            text = f"{best.name} takes the vacant title, and has {rules.limits.title_days} days to defend it."
            await enqueue(tx, server_id, Notice(night.id, NoticeType.TITLE, text))


async def create_night(tx: Transaction, server_id: int, place: Placement, host_id: int, opens: int, ends: int) -> None:
    night = Night(new_id(), server_id, opens, ends)
    await repo.save(tx, night)
    await save_venue(tx, Venue(night.id, server_id, CompetitionKind.NIGHT, place.channel_id, place.parent_id, host_id))


async def remove_from_list(tx: Transaction, night: Night, member: int, cause: str) -> Pairing | None:
    """Notifies the opponent, if there was one."""
    if pairing := night.fights.leave(member):
        others = tuple(other for other in pairing.members if other != member)
        text = f"{pairing.title} is off, since {cause}."
        await enqueue(tx, night.server_id, Notice(night.id, NoticeType.DROPPED, text, others))
    await repo.save(tx, night)
    await scheduler_repo.wake(tx, night.server_id)
    return pairing


async def _last_unreported(db: Reader, server_id: int) -> Night | None:
    nights = await repo.unreported(db, server_id)
    return nights[-1] if nights else None


async def require_night(db: Reader, server_id: int, now: int) -> Night:
    night = await repo.current(db, server_id, now)
    if night is None:
        raise NoNight
    return night
