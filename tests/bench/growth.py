"""Standings, autocomplete and start-up, with a server's history and with ten times as much."""

import asyncio
import shutil
import time
from contextlib import AsyncExitStack
from statistics import median

from tests.long_history import DUELS, MEMBERS, PIG_GAMES, multiply, play_history
from tests.wire.people import RUN, BotProcess, Person
from tests.wire.standin import Standin

COPIES = (50, 500)
SIZES = [f"{MEMBERS * copies:,} fighters, {(DUELS + PIG_GAMES) * copies:,} matches" for copies in COPIES]
ASKINGS, STARTS = 101, 5


def _questions(name):
    """Each is a command, its options, and the one being typed."""
    tables = ("All time", "This season", "Guilds", "Hall of fame")
    typings = {"nothing": "", "a letter": "a", "a name": name, "no match": "qq"}
    return {
        **{f"`/arena standings`: {table.lower()}": ("arena standings", {"table": table}, None) for table in tables},
        "`/pig leaderboard`": ("pig leaderboard", {}, None),
        **{f"Fighters: {what}": ("arena history", {"fighter": text}, "fighter") for what, text in typings.items()},
        **{f"Matches: {what}": ("verify", {"match": text}, "match") for what, text in typings.items()},
    }


async def measure(folder):
    """By work, the median seconds at each size. The two bots take turns."""
    name = await play_history(folder / "played.db", int(time.time()))
    async with AsyncExitStack() as stack:
        bots, askers = [], []
        for copies in COPIES:
            discord = await stack.enter_async_context(Standin())
            discord.validate, discord.jitter = False, 0
            askers.append(asker := Person(discord, discord.add_server(), "asker"))
            asker.user["id"] = "1"
            (home := folder / str(copies)).mkdir()
            multiply(shutil.copy(folder / "played.db", home / "bot.db"), copies, int(asker.server))
            bots.append(BotProcess(discord, RUN, home))
            bots[-1].env["CRITFIZZLE_BACKUPS_KEPT"] = "0"  # The first would be made while answers are timed.
        starts = [[await _start_up(*pair) for pair in zip(bots, askers, strict=True)] for _ in range(STARTS)]
        seconds = {"Start-up, to the first answer": _medians(starts)}
        async with bots[0], bots[1]:
            for work, question in _questions(name).items():
                seconds[work] = _medians([[await _ask(asker, *question) for asker in askers] for _ in range(ASKINGS)])
        assert not [fault for bot in bots for fault in bot.discord.faults]
    return seconds


async def _ask(asker, command, values, focused):
    answer = await asker.slash(command, values, focused=focused)
    has_rows = answer.choices or "qq" in values.values() if focused else "\n" in answer.text
    assert has_rows, (command, values, answer.text, asker.discord.faults)
    return answer.latency


async def _start_up(bot, asker):
    began = time.monotonic()
    await bot.start()
    async with asyncio.timeout(30):
        while not bot.discord.sockets:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    await asker.slash("arena standings")
    took = time.monotonic() - began
    await bot.__aexit__()
    return took


def _medians(turns):
    return [median(times) for times in zip(*turns, strict=True)]
