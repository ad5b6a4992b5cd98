"""What members do on an arena night: look for an opponent, leave the list, and see how things stand."""

from dataclasses import dataclass

from bot.arena.duels.service import Admission
from bot.arena.fighters.service import active_fighter
from bot.arena.nights import repo
from bot.arena.nights.report import Report, report_of
from bot.arena.nights.rules import (
    FightList,
    Night,
    NightPhase,
    Pairing,
    contender,
    last_call_of,
    phase_of,
    require_list_open,
)
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Terms
from bot.arena.rulesets.service import Rulesets
from bot.arena.venues.outbox import Notice, NoticeType, enqueue
from bot.arena.venues.repo import venue_place, venues_of
from bot.arena.venues.rings import Rings, RingView
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service
from bot.live.delivery import Placement
from bot.scheduler import repo as scheduler_repo
from bot.servers.service import Settings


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
        """By default, of the current night, even if only its last fights are left."""
        db, now, rules = self._store.reader, self._clock(), await self._rulesets.of(server_id)
        night = await repo.get(db, server_id, night_id) if night_id else await _last_unreported(db, server_id)
        if night is None:
            raise NoNight
        venue = (await venues_of(db, server_id)).get(night.id)
        in_rings = {ring: pairing.match_id for ring, pairing in night.fights.rings.items() if pairing.match_id}
        return NightView(
            id=night.id,
            rules=rules,
            phase=phase_of(night, rules, now),
            opens_at=night.opens_at,
            last_call=last_call_of(night, rules),
            ends_at=night.ends_at,
            fights=night.fights,
            rings=await self._rings.views(db, server_id, in_rings),
            channel_id=venue.channel_id if venue else None,
            has_role=bool((await self._settings.of(server_id)).ping_role),
        )

    async def place(self, server_id: int) -> Placement | None:
        """Of the night that `view` gives by default, if there is one."""
        db = self._store.reader
        night = await _last_unreported(db, server_id)
        return await venue_place(db, server_id, night.id) if night else None

    async def report(self, server_id: int, night_id: int | None = None) -> Report | None:
        """By default, of the night that is open, or else the last."""
        db = self._store.reader
        night = await (repo.get(db, server_id, night_id) if night_id else repo.latest(db, server_id, self._clock()))
        return await report_of(db, await self._rulesets.of(server_id), night) if night else None

    async def seek(self, server_id: int, member: int, *, at_once: bool) -> Pairing | None:
        """Look for an opponent. With `at_once`, take the best who is looking now, if there is one."""
        now, pairing = self._clock(), None
        async with self._store.transaction(server_id) as tx:
            night, rules = await require_night(tx, server_id, now), await self._rulesets.of(server_id)
            require_list_open(night, rules, now)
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


async def remove_from_list(tx: Transaction, night: Night, member: int, cause: str) -> Pairing | None:
    """Notifies the opponent, if there was one."""
    if pairing := night.fights.leave(member):
        others = tuple(other for other in pairing.members if other != member)
        await enqueue(
            tx, night.server_id, Notice(night.id, NoticeType.DROPPED, f"{pairing.title} is off, since {cause}.", others)
        )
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
