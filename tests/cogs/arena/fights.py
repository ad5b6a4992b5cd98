"""Short ways to the states that many tests start from."""

import json


async def create(member, name, class_="Warrior"):
    return await member.slash("fighter create", name=name, **{"class": class_})


async def exported(member):
    [file] = (await member.slash("fighter export")).messages[0].attachments
    return json.loads(await file.read())


async def gold(*members):
    return [(await exported(member))["gold"] for member in members]


async def join_with_fighters(server, *names):
    """Members, each with a Warrior of the same name."""
    members = [server.join(name.lower()) for name in names]
    for member, name in zip(members, names, strict=True):
        await create(member, name)
    return members


async def announce(one, other, **options):
    await one.slash("arena challenge", opponent=other, **options)
    await other.press("Accept")


async def ready(*members):
    for member in members:
        await member.press("Ready")


async def forfeit(member):
    await member.slash("arena forfeit")
    await member.press("Yes, forfeit")


async def make_experienced(*members):
    """Each fights the next twice round the circle, which is enough to bet. All end 20 gp down, two won and two lost."""
    for winner, loser in list(zip(members, members[1:] + members[:1], strict=True)) * 2:
        await announce(winner, loser)
        await ready(winner, loser)
        await forfeit(loser)


async def knock_out(dice, first, second, *, winner):
    """Two Warriors at melee range, in the order of their seats. It earns 4 bonus points."""
    for _ in range(2):
        dice(6, 1, 20, 10)
        for member in (first, second):
            await member.press("Attack" if member is winner else "Pass")


async def draw(dice, first, second):
    for _ in range(2):
        dice(3, 3, 20, 10, 20, 10)
        for member in (first, second):
            await member.press("Attack")
