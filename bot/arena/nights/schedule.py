"""A server's weekly night, in its own time zone."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from pydantic import TypeAdapter

from bot.arena.moderation.rules import Host
from bot.arena.moderation.service import log_act
from bot.arena.nights import repo
from bot.core import names
from bot.core.errors import Refusal
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service
from bot.live.delivery import Placement
from bot.servers.service import Settings

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DEFAULT_HOURS = 3
NO_SCHEDULE = "No weekly night is set. Give /host schedule a weekday, a time and a timezone."
_REQUIRED = ("weekday", "time", "timezone")
_TIME = re.compile(r"([0-9]{1,2})(?:[:.h]?([0-9]{2}))?(?:([ap])\.?m\.?)?")


@dataclass(frozen=True)
class Schedule:
    weekday: int
    """From 0, for Monday."""
    start: time
    zone: str
    hours: int
    place: Placement
    host_id: int
    after: int
    """Only a night that starts later than this is still to come."""
    skipped: int | None = None
    """The start of a night that is left out."""

    def start_after(self, moment: int) -> int:
        """In local time. A start that daylight saving skips is an hour later, and one that it repeats counts once."""
        zone = ZoneInfo(self.zone)
        today = datetime.fromtimestamp(moment, zone).date()
        first = today + timedelta(days=(self.weekday - today.weekday()) % 7)
        days = (first + timedelta(weeks=weeks) for weeks in (-1, 0, 1))
        starts = (int(datetime.combine(day, self.start, zone).timestamp()) for day in days)
        return next(start for start in starts if start > moment)

    def next_start(self, not_before: int) -> int:
        start = self.start_after(max(self.after, not_before))
        return self.start_after(start) if start == self.skipped else start

    def __str__(self) -> str:
        return f"{WEEKDAYS[self.weekday]}s at {self.start:%H:%M} {self.zone} time, for {self.hours} h"


class ScheduleChange(NamedTuple):
    """A field that is `None` is not changed."""

    weekday: int | None = None
    start: str | None = None
    zone: str | None = None
    hours: int | None = None


class Upcoming(NamedTuple):
    schedule: Schedule
    next_start: int
    skipped: int | None


_DOCUMENT = TypeAdapter(Schedule)


async def schedule_of(db: Reader, server_id: int) -> Schedule | None:
    document = await repo.schedule(db, server_id)
    return _DOCUMENT.validate_json(document) if document else None


async def save_schedule(tx: Transaction, server_id: int, schedule: Schedule | None) -> None:
    await repo.save_schedule(tx, server_id, _DOCUMENT.dump_json(schedule).decode() if schedule else None)


class Schedules(Service):
    _settings: Settings

    async def upcoming(self, server_id: int) -> Upcoming | None:
        schedule, now = await schedule_of(self._store.reader, server_id), self._clock()
        if schedule is None:
            return None
        return Upcoming(schedule, schedule.next_start(now), schedule.skipped if (schedule.skipped or 0) > now else None)

    async def set(self, host: Host, place: Placement, change: ScheduleChange) -> None:
        """The night is held in `place` from now on."""
        now = self._clock()
        async with self._store.transaction(host.server_id) as tx:
            old = await schedule_of(tx, host.server_id)
            if old is None:
                if missing := [name for name, given in zip(_REQUIRED, change, strict=False) if given is None]:
                    raise Refusal(
                        f"A first schedule needs a weekday, a time and a timezone. Add: {', '.join(missing)}."
                    )
                old = Schedule(0, time(), "UTC", DEFAULT_HOURS, place, host.id, now)
            new = replace(
                old,
                weekday=old.weekday if change.weekday is None else change.weekday,
                start=old.start if change.start is None else read_time(change.start),
                zone=old.zone if change.zone is None else find_zone(change.zone),
                hours=change.hours or old.hours,
                place=place,
                host_id=host.id,
                after=max(old.after, now),
            )
            if old.skipped and new.start_after(old.skipped - 1) != old.skipped:
                new = replace(new, skipped=None)
            await save_schedule(tx, host.server_id, new)
            await log_act(tx, host, f"set the weekly night to {new}", now)

    async def set_ping(self, host: Host, role_id: int | None, name: str) -> None:
        """It is a setting, since a night that is opened by hand pings too."""
        await self._settings.change(host.server_id, lambda old: replace(old, ping_role=role_id))
        async with self._store.transaction(host.server_id) as tx:
            await log_act(tx, host, f"set nights to ping {name}", self._clock())

    async def skip(self, host: Host, start: int, *, skip: bool) -> None:
        """Leave out the night that starts then, or take it back in."""
        now = self._clock()
        async with self._store.transaction(host.server_id) as tx:
            schedule = await _require_schedule(tx, host.server_id)
            if start != schedule.start_after(max(schedule.after, now)):
                raise Refusal("That is no longer the next night. Look again with /host schedule.")
            if (schedule.skipped == start) != skip:
                await save_schedule(tx, host.server_id, replace(schedule, skipped=start if skip else None))
                day = datetime.fromtimestamp(start, ZoneInfo(schedule.zone))
                await log_act(tx, host, f"{'skipped' if skip else 'put back'} the night of {day:%Y-%m-%d}", now)

    async def stop(self, host: Host) -> None:
        async with self._store.transaction(host.server_id) as tx:
            schedule = await _require_schedule(tx, host.server_id)
            await save_schedule(tx, host.server_id, None)
            await log_act(tx, host, f"ended the weekly night of {schedule}", self._clock())


async def _require_schedule(db: Reader, server_id: int) -> Schedule:
    schedule = await schedule_of(db, server_id)
    if schedule is None:
        raise Refusal(NO_SCHEDULE)
    return schedule


def read_time(typed: str) -> time:
    if found := _TIME.fullmatch("".join(typed.lower().split())):
        hour, minute, am_pm = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and not am_pm and hour < 24:
            return time(hour, minute)
        if minute < 60 and am_pm and 1 <= hour <= 12:
            return time(hour % 12 + (12 if am_pm == "p" else 0), minute)
    raise Refusal(f"I cannot read “{names.tidy(typed)[:20]}” as a time. Write it like 19:30 or 7:30 pm.")


@cache
def zones() -> list[str]:
    """Fixed offsets such as EST are left out, since they do not follow daylight saving."""
    regional = (zone for zone in available_timezones() if "/" in zone and not zone.startswith(("Etc/", "SystemV/")))
    return ["UTC", *sorted(regional)]


def zones_like(typed: str) -> list[str]:
    return names.matching("_".join(typed.split()), zones())


def find_zone(typed: str) -> str:
    """By its name, or by its city alone."""
    wanted = "_".join(typed.split())
    by_city = [zone for zone in zones() if names.key(zone.rpartition("/")[2]) == names.key(wanted[:100])]
    if by_city:
        return by_city[0]
    try:
        return names.find(wanted, zones(), str, missing="I know no time zone")
    except Refusal as unknown:
        raise Refusal(f"{unknown} Type a large city near you, such as Berlin or New York.") from None
