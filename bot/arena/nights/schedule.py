"""A server's weekly night, in its own time zone."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from bot.core import names
from bot.core.errors import Refusal
from bot.live.delivery import Placement

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DEFAULT_HOURS = 3
NO_SCHEDULE = "No weekly night is set. Give /host schedule a weekday, a time and a timezone."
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

    def require_complete(self) -> None:
        needed = {"weekday": self.weekday, "time": self.start, "timezone": self.zone}
        if missing := [name for name, given in needed.items() if given is None]:
            raise Refusal(f"A first schedule needs a weekday, a time and a timezone. Add: {', '.join(missing)}.")

    def apply_to(self, old: Schedule) -> Schedule:
        new = replace(
            old,
            weekday=old.weekday if self.weekday is None else self.weekday,
            start=old.start if self.start is None else read_time(self.start),
            zone=old.zone if self.zone is None else find_zone(self.zone),
            hours=self.hours or old.hours,
        )
        if old.skipped and new.start_after(old.skipped - 1) != old.skipped:
            return replace(new, skipped=None)  # No night starts at that time any more.
        return new


class Upcoming(NamedTuple):
    schedule: Schedule
    next_start: int
    skipped: int | None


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
    """Find a time zone by its full name, or by its city alone."""
    wanted = "_".join(typed.split())
    by_city = [zone for zone in zones() if names.key(zone.rpartition("/")[2]) == names.key(wanted[:100])]
    if by_city:
        return by_city[0]
    try:
        return names.find(wanted, zones(), str, missing="I know no time zone")
    except Refusal as unknown:
        raise Refusal(f"{unknown} Type a large city near you, such as Berlin or New York.") from None
