"""What two members are in the middle of when a release is stopped. Each scene has a server of its own."""

import json

from tests.docs.command_reference import loaded_bot
from tests.wire.check import press, sheet
from tests.wire.people import leaf_commands


async def presses(*steps):
    for person, label in steps:
        assert await press(person, label), f"no {label} button"


async def _enrol(ada, ben):
    await ada.slash("fighter create", {"name": "Zoë", "class": "Warrior"})
    await ben.slash("fighter create", {"name": "Brannoc", "class": "Mage"})
    await ada.slash("guild found", {"name": "Iron Hand"})


async def duel(ada, ben):
    await _enrol(ada, ben)
    for is_last in (False, True):
        await ada.slash("arena challenge", {"opponent": ben})
        await presses((ben, "Accept"), (ada, "Ready"), (ben, "Ready"), (ada, "Advance"))
        if not is_last:
            await ben.slash("arena forfeit")
            await presses((ben, "Yes"))


async def night(ada, ben):
    await _enrol(ada, ben)
    await ada.slash("host schedule", {"weekday": "Monday", "time": "19:30", "timezone": "Europe/Berlin"})
    await ada.slash("host open")
    await ada.slash("tournament create", {"name": "Winter Cup"})
    await ben.slash("tournament join")


async def pig(ada, ben):
    await ada.slash("pig play", {"opponent": ben})
    await presses((ben, "Accept"))


async def backgammon(ada, ben):
    await ada.slash("backgammon", {"opponent": ben})
    await presses((ben, "Accept"))
    assert await press(ben, "Type", wait=20), "no board came"


async def craps(ada, ben):
    await ada.slash("craps")
    await presses((ada, "Pass"), (ben, "Field"))


async def drill(ada, ben):
    await ada.slash("drill", {"opponent": ben})
    await presses((ben, "Accept"))
    assert await press(ada, r"\d+", wait=10), "no question came"


async def wheel(ada, ben):
    await ada.slash("wheel", {"forfeits": "Sing, Dance"})
    await ben.submit(await ben.click(*ben.controls()[0], ["0"]), "5")
    await presses((ada, "Volunteer"))


async def evening(ada, ben):
    await ada.slash("character roll", {"name": "Ilse", "species": "Elf"})
    await ben.slash("character create", {"text": "Brom, level 3; STR 16; HP 28; AC 16; Axe +5 1d8+3"})
    await ben.slash("macro save", {"name": "axe", "expression": "1d8+@str chop"})
    await ada.submit(await ada.slash("table create", {"name": "Weather"}), "Cold rain\nWarm rain")
    await ada.slash("session start", {"title": "The barrow"})
    await ben.slash("session join")
    await ada.slash("combat start")
    await ada.slash("combat add", {"monsters": "2 goblins", "hp": "7"})


SCENES = {scene.__name__: scene for scene in (duel, night, evening, wheel, backgammon, pig, craps, drill)}


async def exports(pairs):
    """The fighters of the duel, and the characters of the evening."""
    found = {f"fighter of {one.user['username']}": await sheet(one) for one in pairs["duel"]}
    for one in pairs["evening"]:
        [file] = (await one.slash("character export")).original["attachments"]
        found[f"character of {one.user['username']}"] = json.loads(one.discord.files[file["id"]])
    return found


def option_names(commands):
    """A line for all that a member may type: each command, option and choice."""
    for command, options in leaf_commands(commands):
        yield f"/{command} needs {' '.join(one['name'] for one in options if one.get('required')) or 'nothing'}"
        for option in options:
            yield f"/{command} {option['name']} of type {option['type']}"
            yield from (f"/{command} {option['name']}: {one['value']}" for one in option.get("choices") or [])


async def route_names():
    client = await loaded_bot()
    names = sorted(client.routes)
    for name in list(client.cogs):
        await client.remove_cog(name)
    return names
