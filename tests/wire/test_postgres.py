"""Several processes on one PostgreSQL database, and the move to it. They run with `make test-postgres`."""

import asyncio
import signal
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import pytest

from tests.databases import PASSWORD, contents, open_unsynced
from tests.wire import check, world
from tests.wire.check import Duel
from tests.wire.command_line import TIMEOUT, critfizzle
from tests.wire.people import RUN, BotProcess
from tests.wire.standin import Standin


@pytest.fixture
async def standin():
    async with Standin() as service:
        yield service
        assert not service.faults


@pytest.fixture
def address(cluster):
    return cluster.new_database()


@asynccontextmanager
async def fleet(standin, folder, address, count, shards):
    """One process for each of the shards, all started at the same moment."""
    bots = []
    for shard in shards:
        (home := folder / f"{shard} of {count}").mkdir(exist_ok=True)
        bots.append(bot := BotProcess(standin, RUN, home))
        bot.env |= {
            "CRITFIZZLE_DATABASE": address,
            "CRITFIZZLE_SHARD_COUNT": str(count),
            "CRITFIZZLE_SHARD_IDS": str(shard),
        }
    async with AsyncExitStack() as stack:
        await asyncio.gather(*map(stack.enter_async_context, bots))
        await until(lambda: len(standin.sockets) == len(shards))
        await asyncio.sleep(1)
        yield
    assert not [bot for bot in bots if PASSWORD in bot.log.read_text()]


until = partial(world.until, seconds=TIMEOUT)


def fight_on(standin, shard, count):
    while True:
        fight = Duel(standin, clicks=2)
        if (server_of(fight) >> 22) % count == shard:
            return fight


def server_of(fight):
    return int(fight.pair[0].channel["guild_id"])


async def test_two_processes_share_the_fights_and_three_take_them_over(standin, address, tmp_path):
    fights = [fight_on(standin, shard, 6) for shard in range(6)]
    async with fleet(standin, tmp_path, address, 2, range(2)):
        await asyncio.gather(*(fight.begin() for fight in fights))
        await asyncio.gather(*(fight.round() for fight in fights))
    async with fleet(standin, tmp_path, address, 3, range(3)):
        await asyncio.gather(*(fight.finish() for fight in fights))
    assert "Matches: 6;" in (await critfizzle("check", "--database", address, folder=tmp_path)).out


async def test_a_process_serves_only_the_timers_of_its_own_shard(standin, address, tmp_path):
    fights = ours, theirs = [fight_on(standin, shard, 2) for shard in range(2)]
    async with fleet(standin, tmp_path, address, 2, range(2)):
        await asyncio.gather(*(fight.half_a_round() for fight in fights))
    store = await open_unsynced(address)
    async with fleet(standin, tmp_path, address, 2, [0]):
        async with store.transaction(1) as tx:
            await tx.run("UPDATE matches SET deadline = 1")
        board = ours._board()
        await ours.pair[0].slash("fighter create", {"name": "Other", "class": "Warrior"})  # A commit wakes the timer.
        assert await ours._moves_on(board, TIMEOUT)
        await asyncio.sleep(1.5)
    lapsed = await store.reader.all("SELECT server_id FROM matches WHERE deadline = 1")
    await store.close()
    assert [row[0] for row in lapsed] == [server_of(theirs)]


def one_more(standin, folder, address):
    folder.mkdir()
    bot = BotProcess(standin, RUN, folder)
    bot.env["CRITFIZZLE_DATABASE"] = address
    return bot


async def test_a_second_process_on_a_shard_is_refused_unless_the_first_stops(standin, address, tmp_path):
    first, refused, successor = (one_more(standin, tmp_path / name, address) for name in "abc")
    fight = Duel(standin, clicks=1)
    async with first:
        await fight.half_a_round()
        ended = await critfizzle("run", folder=refused.folder, env=refused.env)
        assert ended.status == 1
        assert ended.err.splitlines()[-1].startswith("Another Critfizzle is running every shard")
        await fight.other_half()
        taking_over = asyncio.create_task(successor.__aenter__())
        await until(lambda: successor.log.exists() and "Waiting for it to stop" in successor.log.read_text())
        assert not standin.sockets
    try:
        await taking_over
        await fight.finish()
    finally:
        await successor.__aexit__()


async def test_a_process_that_was_cut_off_stops_once_another_has_its_shard(standin, address, tmp_path):
    frozen, successor = (one_more(standin, tmp_path / name, address) for name in "ab")
    fight = Duel(standin, clicks=1)
    await frozen.__aenter__()
    try:
        await fight.half_a_round()
        frozen.process.send_signal(signal.SIGSTOP)
        async with successor:
            frozen.process.send_signal(signal.SIGCONT)
            assert await asyncio.wait_for(frozen.process.wait(), TIMEOUT) == 1
            assert "Another process took over" in frozen.log.read_text()
            await fight.other_half()
            await fight.finish()
    finally:
        await frozen.kill()


async def test_a_fight_begun_on_sqlite_ends_on_postgresql(standin, address, tmp_path):
    async def copy():
        return await critfizzle("copy", "bot.db", folder=tmp_path, env={"CRITFIZZLE_DATABASE": address})

    fight = Duel(standin, clicks=1)
    async with BotProcess(standin, RUN, tmp_path):
        await fight.half_a_round()
        assert "a running Critfizzle has it" in (await copy()).complaint
    assert (await copy()).status == 0
    assert await contents(address) == await contents(tmp_path / "bot.db")
    assert "holds data" in (await copy()).complaint
    async with fleet(standin, tmp_path, address, 1, [0]):
        await fight.other_half()
        await fight.finish()


async def test_a_wrong_password_is_named_and_not_shown(address, tmp_path):
    ended = await critfizzle("check", "--database", address.replace(PASSWORD, "w0rse"), folder=tmp_path)
    assert "password authentication failed" in ended.complaint
    assert "w0rse" not in ended.complaint


async def test_every_command_runs(address):
    assert await check.run(check.monkey, RUN, seed=1, size=3, database=address) == 0
