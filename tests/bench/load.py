"""Measures the bot as a process under load, and writes the figures into docs/load.md."""

import asyncio
import gc
import random
import sys
import tempfile
from pathlib import Path

from tests.bench import growth, rush
from tests.bench.noise import noise
from tests.bench.report import machine, milliseconds, publish, verdict
from tests.docs.markdown import table
from tests.wire import check
from tests.wire.people import RUN, BotProcess
from tests.wire.standin import Standin

SLOWEST_PERCENT, MAX_MEMORY_GROWTH, MAX_SLOWDOWN = 0.25, 1.05, 2


async def cost(folder):
    async with Standin() as discord:
        summary = await check.load(discord, BotProcess(discord, RUN, folder), random.Random(1), 0)
    met = not discord.faults
    return met, ["## Cost of a click", f"The check reports: {summary}. {verdict('2.5 and 10 at most', met)}"]


async def latency(folder):
    spells = await rush.latencies(folder)
    in_time = all(one.kept_up and one.slowest_percent <= SLOWEST_PERCENT for one in spells)
    met = in_time and all(round(one.moves_a_second) >= 198 for one in spells[-2:])
    rows = [
        [
            f"{one.odds_answered} costly odds, one after another" if one.odds_answered else "Nothing",
            f"{one.moves_a_second:.0f}" + ("" if one.kept_up else ", until it fell a second behind"),
            f"{one.busy:.0%}",
            *map(milliseconds, (one.median, one.slowest_percent, one.slowest)),
        ]
        for one in spells
    ]
    return met, [
        f"## {rush.FIGHTS:,} fights at once",
        verdict("99% within 250 ms", met),
        table(["Meanwhile", "Moves a second", "Of one core", "Median, ms", "99% within, ms", "Slowest, ms"], rows),
    ]


async def memory(folder):
    readings = await rush.memory(folder)
    met = max(readings) <= readings[0] * MAX_MEMORY_GROWTH
    counts = [f"{rush.INTERACTIONS * step // rush.READINGS:,}" for step in range(1, rush.READINGS + 1)]
    return met, [
        "## Memory",
        verdict("within 5% of the first reading", met),
        table(["Interactions", *counts], [["Resident MB", *(f"{one:.1f}" for one in readings)]]),
    ]


async def history(folder):
    seconds = await growth.measure(folder)
    met = all(long <= MAX_SLOWDOWN * short for short, long in seconds.values())
    rows = [[work, *map(milliseconds, pair), f"{pair[1] / pair[0]:.2f}"] for work, pair in seconds.items()]
    return met, [
        "## Ten times the history",
        verdict("at most twice as slow", met),
        table(["Work", *(f"{size}, ms" for size in growth.SIZES), "Ratio"], rows),
    ]


def main():
    sections, all_met = [machine()], True
    for measure in (cost, latency, noise, memory, history):
        gc.collect()  # Or what the last one left would stall this process in the midst of the next.
        with tempfile.TemporaryDirectory() as folder:
            met, parts = asyncio.run(measure(Path(folder)))
        print(*parts, sep="\n\n", end="\n\n", flush=True)
        sections += parts
        all_met &= met
    publish("load.md", sections)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
