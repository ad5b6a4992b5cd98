import asyncio

import pytest
import simcord

from bot.app.client import Critfizzle
from bot.core.config import Config


@pytest.fixture
def bot(tmp_path):
    return Critfizzle(Config(database=str(tmp_path / "bot.db"), shard_count=1))


async def test_closing_a_bot_that_never_started_opens_nothing(bot, tmp_path):
    await bot.close()
    assert not list(tmp_path.iterdir())


async def test_every_close_waits_for_work_under_way_even_if_the_first_is_cancelled(bot):
    release = asyncio.Event()

    async def work():
        await release.wait()
        return await bot.store.reader.count("SELECT 7")

    async with simcord.run(bot):
        under_way = asyncio.create_task(work())
        bot.gate.track(under_way)
        first, second = asyncio.create_task(bot.close()), asyncio.create_task(bot.close())
        await asyncio.sleep(0)
        first.cancel()
        release.set()
        await second
        await bot.close()

    assert under_way.result() == 7
    with pytest.raises(ValueError, match="Connection closed"):
        await bot.store.reader.count("SELECT 7")
