"""The costliest things that one member can send, for the `noisy` scenario."""

import asyncio
import io
import itertools
import json
import random
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from PIL import Image

from tests.arena.rules.extremes import largest
from tests.wire.limits import Json
from tests.wire.people import Person
from tests.wire.standin import Exchange, Standin

FRACTIONS = "100x " + "1/7+" * 248 + "1"
MODIFIERS = "9999d999999" + "dl1mi2" * 10
ACCENTS = "\u0315\u0301" * 3000
LOGGED_ROLLS = 480


class CostlyInput(NamedTuple):
    name: str
    send: Callable[[], Awaitable[Exchange]]
    sign: str
    """Words of the answer, which show that the work was done, or refused for the right reason."""
    actions: float = 1
    """What one sending takes of the rate limit."""


class Upload(bytes):
    def __repr__(self) -> str:
        """Each command is labelled with its values, and spelling out 10 MB would stall the stand-in."""
        return f"<{len(self)} bytes>"


def _png(image: Image.Image) -> tuple[str, Upload]:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return "a.png", Upload(file.getvalue())


class NoisyMember:
    """A manager and a DM, so that nothing is refused for lack of permission."""

    def __init__(self, discord: Standin, rng: random.Random) -> None:
        channel = discord.add_server()
        self._discord, self._rng, self._serial = discord, rng, itertools.count()
        self._member = Person(discord, channel, "noisy", admin=True)
        self._guests = [Person(discord, channel, f"guest{number}") for number in range(24)]
        self._outsiders = [Person(discord, discord.add_server(), "outsider") for _ in range(3)]
        self._manager = Person(discord, discord.add_server(), "noisy", admin=True)
        self._manager.user = self._member.user  # In a server with no fighters that a new ruleset would strand.
        self._ruleset = largest(deadly=False)

    async def prepare(self) -> None:
        rows = "\n".join(self._rng.randbytes(450).hex() for _ in range(200))
        for command, values in [
            ("fighter create", {"name": "Noisy", "class": "Warrior"}),
            ("table import", {"name": "Long", "file": ("a.txt", Upload(rows.encode()))}),
            ("session start", {}),
            ("combat start", {}),
            ("combat add", {"monsters": "ogre", "hp": "999"}),
            *(("macro save", {"name": self._word(), "expression": "d6"}) for _ in range(50)),
        ]:
            await self._member.slash(command, values)
            await asyncio.sleep(0.06)
        # The log as minutes of rolling would leave it.
        for guest in itertools.islice(itertools.cycle(self._guests), LOGGED_ROLLS):
            await guest.slash("table roll", {"name": "Long", "count": 20})

    async def ask_for_odds_on_every_worker(self) -> None:
        await asyncio.gather(*(one.slash("odds", {"expression": "2d6"}) for one in self._outsiders))

    def things(self) -> list[CostlyInput]:
        def command(name: str, sign: str, /, **values: object) -> CostlyInput:
            return CostlyInput(f"/{name}", partial(self._member.slash, name, values), sign)

        noise = Image.frombytes("RGB", (1800, 1800), self._rng.randbytes(3 * 1800**2))
        export = {"format": 1, "game": "pig", "match": "1", "players": [], "seal": "0" * 64, "seed": "0" * 64}
        export |= {"dice": [{"n": n, "sides": 6, "face": 1} for n in range(100_000)], "events": []}
        return [
            command("fighter style", "million pixels", portrait=_png(Image.new("1", (7000, 7000)))),
            command("fighter style", "Shown when", portrait=_png(Image.new("RGBA", (5000, 5000)))),
            command("fighter style", "Shown when", portrait=_png(noise)),
            command("odds", "Mean", expression="3000d6r1"),
            command("odds", "Mean", expression="100d100"),
            command("verify", "check failed", file=("a.json", Upload(json.dumps(export).encode()))),
            command("character import", "no numbers", file=("a.txt", b"Cz\n" + b"a," * 5990)),
            command("character create", "no numbers", text="Cz " + "a," * 1990),
            command("combat add", "no numbers", monsters="a1,a2,a3,a4,a5,a6,a7,a8,a9", stats="a," * 1990),
            command("combat heal", "repeat", targets="ogre", amount=FRACTIONS),
            command("roll", "←", expression=MODIFIERS),
            command("roll", "repeat", expression=FRACTIONS),
            command("fighter create", "A name needs", name=ACCENTS, **{"class": "Warrior"}),
            command("table roll", "Long", name="Long", count=20),
            command("session log", "session"),
            CostlyInput("rulesets", self._spar_by_a_new_ruleset, "Noisy vs", actions=7),
            CostlyInput("autocomplete", self._type, "", actions=1 / 3),
        ]

    def _word(self) -> str:
        return "".join(self._rng.choices("aeilnrst", k=31))

    async def _type(self) -> Exchange:
        if next(self._serial) % 2:
            return await self._member.slash("check", {"what": ACCENTS}, focused="what")
        return await self._member.slash(
            "roll", {"expression": f"{self._word()} {self._word()}+a"}, focused="expression"
        )

    async def _spar_by_a_new_ruleset(self) -> Exchange:
        manager, number = self._manager, next(self._serial)
        file = "a.toml", Upload(f"{self._ruleset}# {number}\n".encode())
        answer = await manager.slash("settings ruleset import", {"file": file})
        if not (found := self._button(answer, "Import")):
            return answer
        confirmed = await manager.click(*found)
        while "in force" not in confirmed.text and self._button(confirmed, "Import"):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await manager.slash("fighter create", {"name": "Noisy", "class": "c00".ljust(24, "_")})
        answer = await manager.slash("arena spar", {"difficulty": "Hard"})
        if found := self._button(answer, "Attack"):
            await manager.click(*found)
        if found := self._button(await manager.slash("arena forfeit"), ""):
            await manager.click(*found)
        return answer

    def _button(self, answer: Exchange, label: str) -> tuple[Json, Json] | None:
        own = [message["id"] for message in answer.messages]
        return next((found for found in self._manager.controls(label) if found[0]["id"] in own), None)
