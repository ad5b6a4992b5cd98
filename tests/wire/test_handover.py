"""A second process on the SQLite file of a running bot, and a start after the file has gone."""

import asyncio

import pytest

from tests.wire.check import Duel
from tests.wire.command_line import critfizzle
from tests.wire.people import RUN, BotProcess
from tests.wire.standin import Standin
from tests.wire.world import until

pytestmark = pytest.mark.long


@pytest.fixture
async def standin():
    async with Standin() as service:
        yield service
        assert not service.faults


async def is_waiting(bot):
    return await until(lambda: bot.log.exists() and "Waiting for it to stop" in bot.log.read_text())


async def test_a_second_bot_is_refused_unless_the_first_stops(standin, tmp_path):
    first, successor = (BotProcess(standin, RUN, tmp_path) for _ in range(2))
    fight = Duel(standin, clicks=1)
    async with first:
        await fight.half_a_round()
        refused = await critfizzle("run", folder=tmp_path, env=first.env)
        assert refused.status == 1
        assert "a running Critfizzle has it" in refused.err.splitlines()[-1]
        await fight.other_half()
        taking_over = asyncio.create_task(successor.__aenter__())
        await is_waiting(successor)
    try:
        await taking_over
        await fight.finish()
    finally:
        await successor.__aexit__()


async def test_a_bot_that_is_stopped_while_it_waits_exits_cleanly(standin, database, tmp_path):
    first, second = (BotProcess(standin, RUN, tmp_path) for _ in range(2))
    first.env["CRITFIZZLE_DATABASE"] = second.env["CRITFIZZLE_DATABASE"] = str(database)
    async with first:
        await second.start()
        await is_waiting(second)
        await second.__aexit__()


async def test_a_start_without_the_database_keeps_its_last_backup(standin, tmp_path):
    async with (bot := BotProcess(standin, RUN, tmp_path)):
        await until(lambda: list(tmp_path.glob("backups/critfizzle-daily-*")))
    (tmp_path / "bot.db").unlink()
    async with bot:
        [kept] = tmp_path.glob("backups/bot-kept-*.db")
    assert str(kept) in bot.log.read_text()
