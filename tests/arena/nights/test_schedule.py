"""The weekly night, across daylight saving and restarts."""

from datetime import UTC, datetime, time

import pytest

from bot.arena.nights.rules import NightPhase
from bot.arena.nights.schedule import WEEKDAYS, Schedule, ScheduleChange, find_zone, read_time
from bot.arena.venues.outbox import NoticeType
from bot.core.errors import Refusal
from bot.servers.service import Area
from tests.service_harness import CHANNEL, DAY, HOST, HOUR, MINUTE, SERVER, START

OPENS, WEEK = START + HOUR, 7 * DAY


def utc(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def nights_held(arena):
    return list({board.id: (board.opens_at, board.ends_at) for board in arena.publisher.boards}.values())


@pytest.mark.parametrize(
    ("zone", "weekday", "start", "first", "second"),
    [
        ("Europe/Berlin", "Friday", "20:00", "2027-03-26 19:00", "2027-04-02 18:00"),
        ("Europe/Berlin", "Friday", "20:00", "2027-10-29 18:00", "2027-11-05 19:00"),
        ("America/New_York", "Saturday", "21:00", "2027-03-14 02:00", "2027-03-21 01:00"),
        ("America/New_York", "Saturday", "21:00", "2027-11-07 01:00", "2027-11-14 02:00"),
        ("Australia/Sydney", "Monday", "08:00", "2027-03-28 21:00", "2027-04-04 22:00"),
        ("Australia/Sydney", "Monday", "08:00", "2027-09-26 22:00", "2027-10-03 21:00"),
        pytest.param("Europe/Berlin", "Sunday", "02:30", "2027-03-28 01:30", "2027-04-04 00:30", id="skipped hour"),
        pytest.param("Europe/Berlin", "Sunday", "02:30", "2027-10-31 00:30", "2027-11-07 01:30", id="repeated hour"),
        ("Asia/Kathmandu", "Friday", "00:00", "2026-12-31 18:15", "2027-01-07 18:15"),
    ],
)
def test_the_night_keeps_to_the_wall_clock(zone, weekday, start, first, second):
    schedule = Schedule(WEEKDAYS.index(weekday), time.fromisoformat(start), zone, 3, CHANNEL, 1, after=0)
    assert {schedule.start_after(utc(first) - early) for early in (1, HOUR, 6 * DAY)} == {utc(first)}
    assert {schedule.start_after(utc(first) + late) for late in (0, 45 * MINUTE, HOUR, DAY)} == {utc(second)}


@pytest.mark.parametrize(
    ("typed", "read"),
    [("19:30", "19:30"), ("7:30 PM", "19:30"), ("12am", "00:00"), ("12 p.m.", "12:00"), ("20h15", "20:15")],
)
def test_times_as_people_type_them(typed, read):
    assert read_time(typed) == time.fromisoformat(read)


@pytest.mark.parametrize("typed", ["24:00", "13pm", "0am", "7:60", "evening", ""])
def test_what_is_no_time(typed):
    with pytest.raises(Refusal, match="like 19:30"):
        read_time(typed)


def test_a_zone_is_found_by_name_or_city():
    assert [find_zone(typed) for typed in ("new york", "europe/berlin", "utc")] == [
        "America/New_York",
        "Europe/Berlin",
        "UTC",
    ]
    with pytest.raises(Refusal, match="large city"):
        find_zone("Middle Earth")


async def test_a_first_schedule_needs_all_three_and_a_change_keeps_the_rest(arena):
    night_host = arena.services.night_host
    with pytest.raises(Refusal, match="Add: time, timezone"):
        await night_host.set_schedule(HOST, CHANNEL, ScheduleChange(weekday=0))
    await night_host.set_schedule(HOST, CHANNEL, ScheduleChange(0, "8pm", "Berlin"))
    await night_host.set_schedule(HOST, CHANNEL, ScheduleChange(hours=2))
    upcoming = await night_host.upcoming(SERVER)
    assert str(upcoming.schedule) == "Mondays at 20:00 Europe/Berlin time, for 2 h"
    assert upcoming.next_start == utc("2027-01-18 19:00")


async def test_it_runs_week_after_week_across_a_change_of_clocks(arena):
    arena.now = utc("2027-03-25 12:00")
    await arena.services.night_host.set_schedule(HOST, CHANNEL, ScheduleChange(4, "20:00", "Berlin", 1))
    await arena.run_for(utc("2027-03-26 18:45") - arena.now - 1)
    assert arena.publisher.boards == []
    await arena.run_for(1)
    assert [board.phase for board in arena.publisher.boards] == [NightPhase.GATHERING]
    await arena.run_for(8 * DAY)
    starts = [utc("2027-03-26 19:00"), utc("2027-04-02 18:00")]
    assert nights_held(arena) == [(start, start + HOUR) for start in starts]
    assert [notice.kind for notice in arena.publisher.notices] == [NoticeType.CALL_FOR_FIGHTS, NoticeType.REPORT] * 2


@pytest.mark.parametrize(("late", "opens"), [(HOUR, True), (150 * MINUTE - 1, True), (150 * MINUTE, False)])
@pytest.mark.parametrize("weeks", [0, 3])
async def test_a_start_that_was_missed_still_opens_if_a_fight_could_begin(arena, late, opens, weeks):
    await arena.schedule_night()
    start = OPENS + weeks * WEEK
    arena.restart()
    await arena.wait(start + late - arena.now)
    assert nights_held(arena) == ([(start + late, start + 3 * HOUR)] if opens else [])
    assert (await arena.services.night_host.upcoming(SERVER)).next_start == start + WEEK


async def test_a_night_that_was_missed_after_its_board_went_up_ends_in_silence(arena):
    await arena.schedule_night()
    await arena.wait(50 * MINUTE)
    arena.restart()
    await arena.wait(DAY)
    assert ([board.phase for board in arena.publisher.boards], arena.publisher.notices) == (
        [NightPhase.GATHERING, NightPhase.OVER],
        [],
    )


@pytest.mark.parametrize(("put_back", "first"), [(False, OPENS + WEEK), (True, OPENS)])
async def test_a_week_can_be_skipped_and_put_back(arena, put_back, first):
    night_host = arena.services.night_host
    await arena.schedule_night()
    await night_host.skip_week(HOST, OPENS, skip=True)
    await night_host.set_schedule(HOST, CHANNEL, ScheduleChange(hours=1))
    await arena.wait(0)
    assert (await night_host.upcoming(SERVER))[1:] == (OPENS + WEEK, OPENS)
    if put_back:
        await night_host.skip_week(HOST, OPENS, skip=False)
    arena.restart()
    await arena.run_for(first - arena.now)
    assert nights_held(arena) == [(first, first + HOUR)]
    with pytest.raises(Refusal, match="no longer the next night"):
        await night_host.skip_week(HOST, OPENS, skip=True)


@pytest.mark.parametrize("minutes", [50, 70])
async def test_a_night_that_a_host_has_closed_does_not_open_again(arena, minutes):
    await arena.schedule_night()
    await arena.run_for(minutes * MINUTE)
    await arena.services.night_host.close(HOST)
    await arena.services.night_host.set_schedule(HOST, CHANNEL, ScheduleChange(hours=4))
    arena.restart()
    await arena.run_for(DAY)
    assert nights_held(arena) == [(OPENS, START + minutes * MINUTE)]


async def test_a_host_can_open_a_gathering_night_early(arena):
    await arena.schedule_night()
    await arena.wait(50 * MINUTE)
    await arena.open_night(hours=None)
    assert nights_held(arena) == [(arena.now, OPENS + 3 * HOUR)]


@pytest.mark.parametrize(("hours", "held"), [(1, 2), (2, 1)])
async def test_a_hosts_night_that_runs_past_the_start_takes_the_place_of_the_weekly_one(arena, hours, held):
    await arena.schedule_night()
    await arena.open_night(hours)
    await arena.run_for(150 * MINUTE)
    assert nights_held(arena) == [(START, START + hours * HOUR), (OPENS, OPENS + 3 * HOUR)][:held]


async def test_no_night_opens_with_the_arena_off_or_the_schedule_ended(arena):
    await arena.schedule_night()
    await arena.configure(areas_off=frozenset({Area.ARENA}))
    await arena.run_for(DAY)
    await arena.configure(areas_off=frozenset())
    await arena.services.night_host.stop_schedule(HOST)
    await arena.run_for(WEEK)
    assert (nights_held(arena), await arena.services.night_host.upcoming(SERVER)) == ([], None)
