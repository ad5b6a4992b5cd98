"""The database fails once, at each step of a duel's last move in turn."""

from contextlib import asynccontextmanager
from itertools import count

from bot.arena.rules.actions import Forfeit
from bot.core.errors import Unavailable
from tests.service_harness import FakePresenter


class Channel(FakePresenter):
    """Notes only the new messages."""

    async def present(self, match, before):
        return None if match.page == match.shown_page else await super().present(match, before)


def fail_once(patch, driver, step, *, commits):
    """Returns the steps, which are reads and transactions. With `commits`, a failing transaction takes effect."""
    steps, read, transaction = [], driver.reader.all, driver.transaction

    def take(what):
        steps.append(what)
        if len(steps) == step:
            raise Unavailable("the connection was lost")

    async def failing_read(*query):
        take("read")
        return await read(*query)

    @asynccontextmanager
    async def failing_transaction(server_id):
        async with transaction(server_id) as tx:
            yield tx
            if not commits:
                take("transaction")
        if commits:
            take("transaction")

    patch.setattr(driver.reader, "all", failing_read)
    patch.setattr(driver, "transaction", failing_transaction)
    return steps


async def test_the_result_is_posted_once_and_only_a_failed_move_is_an_error(arena, monkeypatch):
    members, outcomes = count(3), set()
    for commits in (False, True):
        for step in count(1):
            winner, loser = next(members), next(members)
            for member in (winner, loser):
                await arena.create(member)
            arena.presenter = FakePresenter()
            ref = await arena.begin(winner, loser)
            arena.presenter, was_an_error = Channel(), False
            with monkeypatch.context() as patch:
                steps = fail_once(patch, arena.store._driver, step, commits=commits)
                try:
                    await arena.act(ref, Forfeit(loser))
                except Unavailable:
                    was_an_error = True
            if len(steps) < step:
                break
            outcomes.add(steps[step - 1])
            assert was_an_error == (step == 1)
            assert was_an_error or arena.presenter.shown, "the member is answered at once"
            if was_an_error and not commits:
                await arena.act(ref, Forfeit(loser))
            for _ in range(3):
                await arena.wait(5)
            assert [shown.deadline for shown in arena.presenter.shown] == [None]
            assert await arena.balances(winner, loser) == [100, 90]
    assert outcomes == {"read", "transaction"}
    assert await arena.services.match_timers.restart_turns(lambda _: True, 60) == []
