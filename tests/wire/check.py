"""Check the bot as a real process, over HTTP and WebSocket, against a loopback Discord.

    python -m tests.wire.check duel|crash|monkey|load|noisy [--bot COMMAND] [--seed N] [--size N] [--database D]

Exits 0 when nothing is at fault.
"""

import argparse
import asyncio
import json
import random
import shlex
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

from tests.wire.limits import MASKED_LINK, NO_SPEC, SPEC, Json
from tests.wire.noisy import noisy
from tests.wire.people import RUN, BotProcess, Person, leaf_commands
from tests.wire.standin import Standin

BARE_BOT = shlex.join([sys.executable, str(Path(__file__).resolve().with_name("bare_bot.py"))])
PLAIN = ["1", "5", "20", "2d6+1", "Brannoc", "Isolde", "Longsword", "3, 3, 7"]
ODD = ["@everyone", MASKED_LINK, "Zoë 龍 🎲", "'; DROP TABLE x;--", "```", "-1", "1e999", "NaN", "²", "{0}%s",
       "9999999d9999999", "1d1!", "(" * 900, "9" * 5000, "x" * 6000, "_*" * 3000, "\u200b"]  # fmt: skip
MARKUP = f"d6 @here {MASKED_LINK}"  # Short enough for a name, and a valid roll.
FILES = [("a.csv", b"roll,result\n1,Goblin\n2,@everyone\n"), ("a.json", b"{}"), ("a.toml", b"x = ["),
         ("a.txt", b""), ("a.png", b"\x89PNG\xff\xfe\x00"), ("a.json", b"[" * 100_000)]  # fmt: skip


async def sheet(person: Person) -> Json:
    reply = await person.slash("fighter export")
    files = [file for message in reply.messages for file in message["attachments"]]
    assert files, f"/fighter export sent no file: {reply.text[:120]}"
    return json.loads(person.discord.files[files[0]["id"]])


async def press(person: Person, label: str, *, times: int = 1, wait: float = 3) -> bool:
    deadline = time.monotonic() + wait
    while not (found := person.controls(label)):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(0.02)
    await asyncio.gather(*(person.click(*found[0]) for _ in range(times)))
    return True


class Duel:
    """Two new fighters who close to melee and trade blows."""

    def __init__(self, discord: Standin, clicks: int) -> None:
        channel = discord.add_server()
        self.pair = [Person(discord, channel, name) for name in ("ada", "ben")]
        self.clicks = clicks

    async def begin(self) -> None:
        await self.half_a_round()
        await self.other_half()

    async def half_a_round(self) -> None:
        """Up to the first round, with one move chosen."""
        ada, ben = self.pair
        for person in self.pair:
            await person.slash("fighter create", {"name": person.user["username"].title(), "class": "Warrior"})
        self.before = [await sheet(person) for person in self.pair]
        await ada.slash("arena challenge", {"opponent": ben})
        for person, label in [(ben, "Accept"), (ada, "Ready"), (ben, "Ready"), (ada, "Advance")]:
            assert await press(person, label, times=self.clicks), f"no {label} button"

    async def other_half(self) -> None:
        first = self._board()
        assert await press(self.pair[1], "Advance", times=self.clicks), "no Advance button"
        assert await self._moves_on(first, 3), "both chose, and the round did not resolve"

    def _board(self) -> str | None:
        """The id of the newest Attack button, which names the round."""
        return next((part["custom_id"] for _, part in self.pair[0].controls("Attack")), None)

    async def _moves_on(self, board: str | None, wait: float) -> bool:
        deadline = time.monotonic() + wait
        while self._board() in (board, None):
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(0.01)
        return True

    async def round(self, wait: float = 0.3) -> bool:
        """Both attack; true if a new round followed."""
        board = self._board()
        await asyncio.gather(*(press(person, "Attack", times=self.clicks, wait=0.3) for person in self.pair))
        return await self._moves_on(board, wait)

    async def over(self) -> bool:
        after = [await sheet(person) for person in self.pair]
        if ended := any(s["wins"] + s["losses"] + s["draws"] for s in after):
            self._settled_once([await sheet(person) for person in self.pair])
        return ended

    async def finish(self) -> None:
        stalls = 0
        for _ in range(100):
            if not await self.round():
                if await self.over():
                    return
                stalls += 1
                assert stalls < 10, "the fight is stuck"
        raise AssertionError("the fight never ended")

    def _settled_once(self, after: list[Json]) -> None:
        keys = ("wins", "losses", "draws", "gold", "rank_points")
        worse, better = sorted(
            tuple(new[k] - old[k] for k in keys) for old, new in zip(self.before, after, strict=True)
        )
        won = worse == (0, 1, 0, -10, 0) and better[:4] == (1, 0, 0, 40) and 0 <= better[4] <= 5
        assert won or worse == better == (0, 0, 1, 40, 0), f"settled wrongly, {keys}: {better} and {worse}"


async def duel(discord: Standin, bot: BotProcess, rng: random.Random, size: int) -> str:
    """Fights in which every button is pressed twice at once."""
    duels = [Duel(discord, clicks=2) for _ in range(size or 3)]
    async with bot:
        for fight in duels:
            await fight.begin()
            await fight.finish()
    return f"{len(duels)} fights settled"


async def crash(discord: Standin, bot: BotProcess, rng: random.Random, size: int) -> str:
    """Fights during which the process is killed: once between two players' moves, then with clicks in flight."""
    kills = size or 8
    waiting = [Duel(discord, clicks=1) for _ in range(8 * kills)]
    playing, settled = [waiting.pop() for _ in range(8)], 0

    async def restart() -> None:
        await bot.__aenter__()
        await asyncio.sleep(0.5)

    async with bot:
        await asyncio.gather(*(fight.half_a_round() for fight in playing))
        await bot.kill()
        await restart()
        await asyncio.gather(*(fight.other_half() for fight in playing))
        for _ in range(kills - 1):
            await asyncio.gather(*(fight.round() for fight in playing))
            clicks = asyncio.gather(*(fight.round() for fight in playing))
            await asyncio.sleep(rng.uniform(0, 0.05))
            await bot.kill()
            clicks.cancel()
            await asyncio.gather(clicks, return_exceptions=True)
            await restart()
            ended = await asyncio.gather(*(fight.over() for fight in playing))
            fresh = [waiting.pop() for done in ended if done]
            await asyncio.gather(*(fight.begin() for fight in fresh))
            playing = [fight for fight, done in zip(playing, ended, strict=True) if not done] + fresh
            settled += len(fresh)
        await asyncio.gather(*(fight.finish() for fight in playing))
    return f"{settled + len(playing)} fights settled through {kills} kills"


async def invent(person: Person, command: str, option: Json, crowd: list[Person], rng: random.Random, odd: bool) -> Any:
    """A value that the Discord client would let through for this option."""
    if option.get("choices"):
        return rng.choice(option["choices"])["value"]
    if option["type"] == 3:
        text = rng.choice(ODD if odd else PLAIN)[: option.get("max_length") or 6000]
        if option.get("autocomplete"):
            typed = {option["name"]: text if odd else ""}
            offered = (await person.slash(command, typed, focused=option["name"])).choices
            if offered and not odd:
                return rng.choice(offered)["value"]
        return text.ljust(option.get("min_length") or 0, "x")
    if option["type"] in (4, 10):
        low, high = option.get("min_value", 1 - 2**53), option.get("max_value", 2**53 - 1)
        return min(high, max(low, rng.choice([low, high, 0, -1] if odd else [1, 2, 5, 20])))
    return rng.choice({5: [True, False], 11: FILES}.get(option["type"], crowd))


async def monkey(discord: Standin, bot: BotProcess, rng: random.Random, size: int) -> str:
    """Every command with plain and odd values, and whatever buttons appear, pressed by anyone."""
    channel = discord.add_server()
    crowd = [Person(discord, channel, f"member{n}", admin=n == 0) for n in range(4)]
    discord.jitter = 0.002
    async with bot:
        commands = list(leaf_commands(discord.commands))
        for lap in range(size or 6):
            for command, options in rng.sample(commands, len(commands)):
                person = crowd[0] if lap % 2 else rng.choice(crowd)
                values = {
                    o["name"]: await invent(person, command, o, crowd, rng, odd=lap > 1 and rng.random() < 0.5)
                    for o in options
                    if o.get("required") or rng.random() < 0.5
                }
                if lap == 3:
                    free = [o for o in options if o["type"] == 3 and not o.get("choices")]
                    texts = [o for o in free if o is free[0] or not o.get("autocomplete")]
                    values |= {o["name"]: MARKUP[: o.get("max_length") or 6000] for o in texts}
                last = await person.slash(command, values)
                for _ in range(3):
                    if last.modal:
                        await person.submit(last, rng.choice(PLAIN + ODD))
                    person = rng.choice([person, *crowd])
                    if not (seen := person.controls()):
                        break
                    message, part = rng.choice(seen[:8] if rng.random() < 0.8 else seen)
                    pool = [o["value"] for o in part.get("options", [])] or crowd
                    last = await person.click(
                        message, part, rng.sample(pool, min(len(pool), part.get("min_values") or 1))
                    )
                assert len(discord.faults) < 12, "stopped after 12 faults"
    return f"{len(commands)} commands, {len(discord.exchanges)} interactions"


async def load(discord: Standin, bot: BotProcess, rng: random.Random, size: int) -> str:
    """CPU per interaction as a multiple of a bare discord.py bot's: the two take turns, and medians count."""
    duels = [Duel(discord, clicks=1) for _ in range(size or 100)]

    async def cost(process: BotProcess, jobs: list[Any]) -> tuple[float, list[Any]]:
        known, (start, _) = len(process.discord.exchanges), process.usage()
        results = await asyncio.gather(*jobs)
        return (process.usage()[0] - start) / (len(process.discord.exchanges) - known), results

    async def rolls(person: Person) -> None:
        for _ in range(30):
            await person.slash("roll", {"expression": f"{rng.randint(1, 8)}d20kh1+{rng.randint(0, 9)} to hit"})

    async with Standin() as quiet:
        for service in (discord, quiet):
            service.validate, service.jitter = False, 0
        idlers = [Person(quiet, quiet.add_server(), "idler") for _ in range(30)]
        rollers = [fight.pair[0] for fight in duels[:30]]
        async with BotProcess(quiet, BARE_BOT, bot.folder) as floor, bot:
            await asyncio.gather(*(fight.begin() for fight in duels), *map(rolls, idlers[:3] + rollers[:3]))
            sends, turns, resolved = discord.calls["channels"], [], []
            for _ in range(5):
                least, _ = await cost(floor, [*map(rolls, idlers)])
                move, results = await cost(bot, [fight.round(wait=2) for fight in duels])
                roll, _ = await cost(bot, [*map(rolls, rollers)])
                turns.append((roll / least, move / least))
                resolved += results
            memory = bot.usage()[1] >> 20
    assert sum(resolved) > len(resolved) / 2, f"only {sum(resolved)} of {len(resolved)} rounds resolved"
    roll, move = map(median, zip(*turns, strict=True))
    calls = (discord.calls["channels"] - sends) / len(resolved)
    for name, figure, most in [("roll cost", roll, 2.5), ("move cost", move, 10), ("channel calls", calls, 0.5)]:
        if figure > most:
            discord.faults.append(f"{name} {figure:.2f} is over {most}")
    return f"roll {roll:.2f}x and move {move:.2f}x a bare bot's CPU; {calls:.2f} channel calls a round; {memory} MB"


async def run(scenario: Any, command: str, seed: int, size: int = 0, database: str | None = None) -> int:
    with tempfile.TemporaryDirectory() as folder:
        async with Standin(seed=seed) as discord:
            bot = BotProcess(discord, command, Path(folder))
            if database:
                bot.env["CRITFIZZLE_DATABASE"] = database if "://" in database else str(Path.cwd() / database)
            try:
                summary = await scenario(discord, bot, random.Random(seed), size)
            except AssertionError as error:
                summary = str(error)
                discord.faults.append(summary)
    if not SPEC.exists():
        print(NO_SPEC)
    for fault, count in Counter(discord.faults).most_common(20):
        print(f"{count} x {fault}")
    print(f"{len(discord.faults)} faults; {summary}")
    return int(bool(discord.faults))


if __name__ == "__main__":
    scenarios = {scenario.__name__: scenario for scenario in (duel, crash, monkey, load, noisy)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenario", choices=scenarios)
    parser.add_argument("--bot", default=RUN, help="the command that starts the bot")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=0, help="fights, kills, laps or seconds, by scenario")
    parser.add_argument("--database", help="keep the data here; by default it is thrown away")
    args = parser.parse_args()
    sys.exit(asyncio.run(run(scenarios[args.scenario], args.bot, args.seed, args.size, args.database)))
