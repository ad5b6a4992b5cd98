"""The `noisy` scenario: one member sends each costly thing at the rate limit, while other servers play."""

import asyncio
import gc
import itertools
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from statistics import quantiles
from typing import NamedTuple

import psutil

from tests.bench.rush import Fight
from tests.wire import costly, limits
from tests.wire.people import BotProcess, Person
from tests.wire.standin import Standin

RATE_LIMIT = 240
SECONDS_EACH, LAPS = 3, 2
MAX_ANSWER_SECONDS = 10
MAX_PEAK_GROWTH_MB = 100
"""An upload of 10 MB is copied several times on its way to a worker, and the allocator keeps what it has had."""
MAX_LAP_GROWTH_MB = 25

Waits = dict[str, list[float]]
"""By kind of play, the seconds until each answer was whole: the chart drawn, the computer's move shown."""


class Outcome(NamedTuple):
    quiet: Waits
    noisy: Waits
    megabytes: list[float]
    """The bot without its workers: before the noise, and after each lap of it."""
    peak_megabytes: float
    megabytes_with_workers: float

    @property
    def ratio(self) -> float:
        return percentile_99(*self.noisy.values()) / percentile_99(*self.quiet.values())


def percentile_99(*waits: list[float]) -> float:
    return quantiles(itertools.chain(*waits), n=100, method="inclusive")[98]


class Neighbours:
    """They roll, ask for odds, duel, and play the computer at backgammon."""

    def __init__(self, discord: Standin, rng: random.Random) -> None:
        self._discord, self._rng, self._fight = discord, rng, Fight(discord)
        channel = self._fight.pair[0].channel
        self._rollers = itertools.cycle([Person(discord, channel, f"roller{number}") for number in range(3)])
        self._asker = Person(discord, channel, "asker")
        self._backgammon_player = Person(discord, discord.add_server(), "backgammon_player")

    async def arrive(self) -> None:
        await self._fight.enrol()
        await self._fight.begin()

    @asynccontextmanager
    async def playing(self):
        waits: Waits = defaultdict(list)
        over = asyncio.Event()

        async def keep_on(kind: str, play: Callable[[], Awaitable[list[float]]], pause: float) -> None:
            while not over.is_set():
                try:
                    waits[kind] += await play()
                except TimeoutError:
                    self._discord.faults.append(f"{kind}: a neighbour's game stood still for {MAX_ANSWER_SECONDS} s")
                await asyncio.sleep(self._rng.uniform(0.5, 1.5) * pause)

        async with asyncio.TaskGroup() as players:
            players.create_task(keep_on("/roll", self._roll, 0.15))
            players.create_task(keep_on("/odds", self._odds, 1))
            players.create_task(keep_on("Duel move", self._fight.move, 0.5))
            players.create_task(keep_on("Backgammon", self._backgammon, 0.5))
            yield waits
            over.set()

    async def _ask(self, person: Person, command: str, expression: str, sign: str) -> list[float]:
        answer = await person.slash(command, {"expression": expression, "private": True})
        waited = time.monotonic() - answer.sent_at
        if sign not in answer.text or waited > MAX_ANSWER_SECONDS:
            self._discord.faults.append(f"a neighbour's /{command} had no proper answer in {MAX_ANSWER_SECONDS} s")
        return [waited]

    async def _roll(self) -> list[float]:
        return await self._ask(next(self._rollers), "roll", f"2d20kh1+{self._rng.randint(1, 9)}", "←")

    async def _odds(self) -> list[float]:
        return await self._ask(self._asker, "odds", f"{self._rng.randint(2, 8)}d6", "Mean")

    async def _backgammon(self) -> list[float]:
        before, began = self._backgammon_controls(), time.monotonic()
        choices = [(board, part) for board, part in before if part.get("label") in ("Confirm", "Roll", "Concede")]
        choices += [(board, part) for board, part in before if "options" in part or "Take" in part.get("label", "")]
        if choices:
            board, part = choices[0]
            await self._backgammon_player.click(
                board, part, [option["value"] for option in part.get("options", [])[:1]]
            )
        else:
            await self._backgammon_player.slash("backgammon", {"computer": True})
        async with asyncio.timeout(MAX_ANSWER_SECONDS):
            while [part for _, part in self._backgammon_controls()] in ([], [part for _, part in before]):  # noqa: ASYNC110
                await asyncio.sleep(0.005)
        return [time.monotonic() - began]

    def _backgammon_controls(self) -> list[tuple[limits.Json, limits.Json]]:
        """Of the newest message."""
        board = next(reversed(self._discord.messages[self._backgammon_player.server].values()), {"components": []})
        parts = limits.walk(board["components"])
        return [(board, part) for part in parts if part.get("custom_id") and not part.get("disabled")]


async def _send_at_the_limit(thing: costly.CostlyInput, seconds: float) -> list[asyncio.Task[str]]:
    """On a fixed beat, whether or not the earlier ones have been answered."""

    async def send() -> str:
        with suppress(TimeoutError):  # The noisy member may be kept waiting.
            return (await asyncio.wait_for(thing.send(), 15)).text
        return ""

    beat, sent = 60 / RATE_LIMIT * thing.actions, []
    for _ in range(max(1, round(seconds / beat))):
        sent.append(asyncio.create_task(send()))
        await asyncio.sleep(beat)
    return sent


async def measure(discord: Standin, bot: BotProcess, rng: random.Random, seconds_each: float) -> Outcome:
    discord.validate, discord.jitter = False, 0
    bot.env["CRITFIZZLE_RATE_LIMIT"] = str(RATE_LIMIT)
    neighbours, member = Neighbours(discord, rng), costly.NoisyMember(discord, rng)
    things, sent = member.things(), defaultdict(list)
    async with bot:
        process = psutil.Process(bot.process.pid)
        readings: list[float] = []

        async def watch_memory() -> None:
            while True:
                readings.append(process.memory_info().rss / 2**20)
                await asyncio.sleep(0.1)

        await member.prepare()
        await neighbours.arrive()
        async with neighbours.playing():  # The workers start, and load their libraries.
            await member.ask_for_odds_on_every_worker()
            await asyncio.sleep(3)
        gc.freeze()  # A pause of this process would count against the bot.
        watching = asyncio.create_task(watch_memory())
        async with neighbours.playing() as quiet:
            await asyncio.sleep(seconds_each * len(things))
        megabytes = [readings[-1]]
        async with neighbours.playing() as noisy:
            for _ in range(LAPS):
                for thing in things:
                    sent[thing] += await _send_at_the_limit(thing, seconds_each)
                megabytes.append(readings[-1])
        watching.cancel()
        for thing, answers in sent.items():
            texts = await asyncio.gather(*answers)
            if not any(thing.sign in text for text in texts):  # Or a slip in the scenario could make it cheap.
                discord.faults.append(f"{thing.name}: never answered with “{thing.sign}”, but {texts[0][:120]!r}")
        outcome = Outcome(quiet, noisy, megabytes, max(readings), bot.usage()[1] / 2**20)
    if outcome.peak_megabytes > megabytes[0] + MAX_PEAK_GROWTH_MB:
        discord.faults.append(f"memory rose from {megabytes[0]:.0f} to {outcome.peak_megabytes:.0f} MB")
    if megabytes[-1] > megabytes[-2] + MAX_LAP_GROWTH_MB:
        discord.faults.append(f"memory rose from {megabytes[-2]:.0f} to {megabytes[-1]:.0f} MB in the last lap")
    return outcome


async def noisy(discord: Standin, bot: BotProcess, rng: random.Random, size: int) -> str:
    """Nobody else misses an answer, and memory stays level. The ratio is left to `make bench` to judge."""
    outcome = await measure(discord, bot, rng, size or SECONDS_EACH)
    slowest = max(itertools.chain(*outcome.noisy.values()))
    return (
        f"{sum(map(len, outcome.noisy.values()))} answers to others, the slowest in {slowest:.2f} s and 99% within "
        f"{outcome.ratio:.2f}x a quiet run's; {' then '.join(f'{one:.0f}' for one in outcome.megabytes)} MB, "
        f"{outcome.peak_megabytes:.0f} at most"
    )
