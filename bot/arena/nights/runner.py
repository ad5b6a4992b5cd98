"""Runs arena nights: opens the scheduled one, pairs those who are looking, fills the rings and closes."""

from dataclasses import dataclass, replace

from bot.arena.duels.service import Admission
from bot.arena.fighters.rules import Fighter
from bot.arena.fighters.service import known_fighter
from bot.arena.nights import repo
from bot.arena.nights.host import create_night
from bot.arena.nights.report import report_of
from bot.arena.nights.rules import Night, NightPhase, Pairing, last_call_of, phase_of
from bot.arena.nights.schedule import save_schedule, schedule_of
from bot.arena.rules.payout import require_near_ranks
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Competition, CompetitionKind, EndingKind, Terms
from bot.arena.rulesets.service import Rulesets
from bot.arena.standings.service import award_title, title_holder
from bot.arena.tournaments import repo as tournament_repo
from bot.arena.venues.outbox import Notice, NoticeType, enqueue
from bot.arena.venues.repo import can_post
from bot.arena.venues.rings import BUSY_POLL_SECONDS, Rings
from bot.core.clock import HOUR, Clock
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.servers.service import Area, Settings

CALL_SECONDS = 60
"""Pairs that enter this soon after the call for fights go ahead of those that entered before it."""
SEEKING_SECONDS = 60
"""The wait before the bot pairs a member who is looking, which gives a nearer opponent time to turn up."""
MIN_MEMBERS_FOR_TITLE = 3
"""So that two friends cannot take the vacant title on an otherwise empty night."""


@dataclass
class NightRunner:
    _clock: Clock
    _rulesets: Rulesets
    _settings: Settings
    _admission: Admission
    _rings: Rings

    async def advance(self, tx: Transaction, server_id: int) -> list[int]:
        rules = await self._rulesets.of(server_id)
        moments = await self._open_scheduled(tx, server_id, rules)
        for night in await repo.unreported(tx, server_id):
            moments += await self._run(tx, rules, night)
            await repo.save(tx, night)
        return moments

    async def _open_scheduled(self, tx: Transaction, server_id: int, rules: Ruleset) -> list[int]:
        """A night whose start the bot missed still opens, if there is time left for a fight."""
        schedule, now = await schedule_of(tx, server_id), self._clock()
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
        await save_schedule(tx, server_id, schedule)
        return [schedule.next_start(now) - timers.gathering]

    async def _run(self, tx: Transaction, rules: Ruleset, night: Night) -> list[int]:
        now, fights = self._clock(), night.fights
        phase = phase_of(night, rules, now)
        await self._clear_rings(tx, night)
        if phase is NightPhase.GATHERING:
            return [night.opens_at]
        if phase is not NightPhase.OPEN and not fights.last_call_told and fights.contenders:
            text = "No more fights are called tonight" + (
                "." if phase is NightPhase.CLOSING else ", unless a host says so."
            )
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
        moments = [night.opens_at + CALL_SECONDS, last_call_of(night, rules), night.ends_at]
        moments += [seeker.since + SEEKING_SECONDS for seeker in fights.seekers]
        if await can_post(tx, night.server_id, night.id):
            is_held_up = await self._fill_rings(tx, rules, night, phase)
            if is_held_up:
                moments.append(now + BUSY_POLL_SECONDS)
        return moments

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
