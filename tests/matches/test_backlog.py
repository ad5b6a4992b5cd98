"""Boards that Discord takes late or not at all."""

import pytest

from bot.arena.nights.service import Nights
from bot.arena.rules.actions import Choose, Forfeit
from bot.arena.rules.state import EndingKind
from bot.live.delivery import GIVE_UP_SECONDS, NoAccess, Undelivered
from tests.arena.rules.scripted_fight import PASS
from tests.service_harness import FakePresenter


class Closed(FakePresenter):
    def __init__(self, failure):
        super().__init__()
        self.failure = failure

    async def present(self, match, before):
        self.shown.append(match)
        raise self.failure


async def test_a_board_that_arrives_late_gets_a_full_turn(arena):
    class Slow(FakePresenter):
        async def present(self, match, before):
            arena.now += 40
            return await super().present(match, before)

    ref = await arena.begin()
    await arena.act(ref, Choose(1, PASS))
    await arena.services.matches.act(ref, None, Choose(2, PASS), Slow())
    await arena.wait(5)
    assert (arena.last.view.round, arena.last.deadline) == (2, arena.now + 60)


async def test_a_board_that_must_always_be_posted_again_saves_a_turn_only_once(arena):
    class NoEdits(FakePresenter):
        async def present(self, match, before):
            self.shown.append(match)
            return match.placement._replace(message_id=len(self.shown))

    await arena.begin()
    arena.presenter, rounds = NoEdits(), []
    for _ in range(2):
        await arena.wait(60)
        rounds.append(arena.last.view.round)
    assert rounds == [1, 2]


async def test_a_challenge_that_cannot_be_shown_still_runs_out(arena):
    arena.presenter = Closed(NoAccess())
    await arena.challenge(1, 2)
    for _ in range(3):
        await arena.wait(300)
    assert (arena.last.view.ending.how, (await arena.fighter(1)).match_id) == (EndingKind.EXPIRED, None)


@pytest.mark.parametrize(("failure", "balances"), [(NoAccess(), [100, 100]), (Undelivered(), [90, 90])])
async def test_only_a_fight_that_has_no_access_for_an_hour_is_called_off(arena, failure, balances):
    await arena.begin()
    arena.presenter = Closed(failure)
    for seconds in (60, 3599):
        await arena.wait(seconds)
    assert await arena.balances(1, 2) == [90, 90]
    await arena.wait(5)
    assert await arena.balances(1, 2) == balances


async def test_a_result_that_has_no_access_for_a_week_is_given_up(arena):
    ref = await arena.begin()
    arena.presenter = Closed(NoAccess())
    await arena.act(ref, Forfeit(2))
    for _ in range(3):
        await arena.wait(GIVE_UP_SECONDS)
    assert len(arena.presenter.shown) == 2
    assert await arena.services.match_timers.restart_turns(lambda _: True, 60) == []


async def test_a_night_that_keeps_failing_is_logged_once(arena, monkeypatch, caplog):
    monkeypatch.setattr(Nights, "advance", None)
    await arena.open_night()
    await arena.run_for(120)
    assert ["Nights and tournaments failed" in message for message in caplog.messages] == [True]
    caplog.clear()
