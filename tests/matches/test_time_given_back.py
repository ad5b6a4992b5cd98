"""A turn gets back the time in which nobody could play it, and no more."""

from dataclasses import replace

import pytest

from bot.arena.rules.game import Duel
from bot.core.errors import Unavailable
from bot.live.delivery import Undelivered
from bot.matches.game import Wait
from tests.matches.test_backlog import Closed
from tests.service_harness import DAY, HOUR, MINUTE, FakePresenter


@pytest.fixture
async def ref(arena, monkeypatch):
    """A turn of two days, just begun."""
    wait = Duel.wait
    monkeypatch.setattr(Duel, "wait", lambda game, fight: wait(game, fight) and Wait(2 * DAY, is_turn=True))
    return await arena.begin()


async def left(arena, ref):
    return (await arena.services.matches.snapshot(ref)).deadline - arena.now


async def restart(arena, away):
    arena.now += away
    arena.restart()
    timers = arena.services.match_timers
    await timers.redraw(await timers.restart_turns(lambda _: True, away, restarted=True), lambda: arena.presenter)


@pytest.mark.parametrize(
    ("used", "away", "expected"),
    [(DAY, 90, DAY), (DAY, 5, DAY), (HOUR, 9 * DAY, 2 * DAY - HOUR), (2 * DAY - 2, HOUR, MINUTE)],
)
async def test_after_a_restart_it_has_what_it_had_and_at_least_a_minute(arena, ref, used, away, expected):
    await arena.wait(used)
    await restart(arena, away)
    assert (await left(arena, ref), arena.last.deadline) == (expected, arena.now + expected)


async def test_it_ends_despite_daily_restarts(arena, ref):
    for _ in range(2):
        await arena.wait(23 * HOUR)
        await restart(arena, HOUR)
    await arena.wait(2 * HOUR - 1)
    assert (await arena.view(ref)).round == 1
    await arena.wait(1)
    assert (await arena.view(ref)).round == 2


async def test_a_redraw_that_fails_for_a_while_adds_only_that_while(arena, ref):
    await arena.wait(DAY)
    arena.presenter = Closed(Undelivered())
    await restart(arena, MINUTE)
    for _ in range(5):
        await arena.wait(HOUR)
    arena.presenter = FakePresenter()
    await arena.wait(HOUR)
    assert await left(arena, ref) == DAY


async def test_an_outage_of_the_database_is_given_back(arena, ref):
    await arena.wait(DAY)
    arena.store.outages.record(Unavailable("the disk is full"))
    for seconds in (HOUR, 5):
        await arena.wait(seconds)
    assert await left(arena, ref) == DAY


async def test_a_board_that_had_to_be_posted_again_restarts_it_once_even_across_a_restart(arena, ref):
    class NoEdits(FakePresenter):
        async def present(self, match, before):
            return await super().present(replace(match, shown_page=None), before)

    arena.presenter = NoEdits()
    await arena.wait(2 * DAY)
    assert await left(arena, ref) == 2 * DAY
    arena.restart()
    await arena.wait(2 * DAY)
    assert (await arena.view(ref)).round == 2
