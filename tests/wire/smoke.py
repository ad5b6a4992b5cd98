"""A short trial of an installed `critfizzle`, whose path is the one argument. `make test-wheel` runs it."""

import asyncio
import shlex
import sys
import tempfile
from pathlib import Path

from tests.wire.browser_tab import Tab
from tests.wire.check import Duel
from tests.wire.command_line import TIMEOUT, finish
from tests.wire.doctor_standin import DoctorStandin
from tests.wire.people import BotProcess


async def smoke(program: str, folder: Path) -> None:
    async def start(*words):
        pipe = asyncio.subprocess.PIPE
        return await asyncio.create_subprocess_exec(program, *words, cwd=folder, env=bot.env, stdout=pipe, stderr=pipe)

    async def succeed(process):
        ended = await finish(process)
        assert (ended.status, ended.err) == (0, ""), ended.output

    async with DoctorStandin() as discord:
        fight, bot = Duel(discord, clicks=1), BotProcess(discord, shlex.join([program, "run"]), folder)
        bot.env.pop("PYTHONPATH", None)  # It could lead back to the checkout.
        async with bot:
            await fight.begin()
            await fight.finish()
            await succeed(await start("doctor", "--channel", fight.pair[0].channel["id"]))
        assert not discord.faults, discord.faults
        assert all(" INFO " in line for line in bot.log.read_text().splitlines()), bot.log.read_text()

    [backup] = bot.folder.glob("backups/*.db")
    for words in (["check"], ["restore", backup, "--database", "restored.db"], ["odds", "4d6kh3"]):
        await succeed(await start(*words))

    page = await start("try")
    try:
        address = (await asyncio.wait_for(page.stdout.readline(), TIMEOUT)).decode().removeprefix("Open ").strip()
        assert address, await finish(page)
        async with Tab(address) as tab:
            assert await tab.slash("odds", expression="2d6")
    finally:
        if page.returncode is None:
            page.terminate()
    await succeed(page)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(smoke(sys.argv[1], Path(scratch)))
    print("The installed wheel works.")
