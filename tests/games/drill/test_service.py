import json

from bot.app.offline import audit
from bot.games.drill.rules import Action, Phase
from bot.matches.archive.export import write
from tests.matches.verifying import verify, verify_file
from tests.service_harness import CHANNEL, SERVER


async def start(arena, member):
    drills, join = arena.services.drills, Action("join", member, f"Member {member}")
    await drills.open(SERVER, CHANNEL, join, arena.presenter, solo=True, invited=None)
    await drills.start_solo(arena.last.ref, arena.last.step, member, arena.presenter)


async def answer(arena, member, right=True):
    questions = arena.last.view.questions
    place = (questions[-1].choices.index(questions[-1].product) + (not right)) % 4
    action = Action("answer", member, question=len(questions), place=place)
    await arena.services.drills.answer(arena.last.ref, action, arena.presenter)


async def run(arena, member, score):
    await start(arena, member)
    for _ in range(abs(score)):
        await answer(arena, member, score > 0)
    await arena.wait(60)


async def bests(arena, server=SERVER):
    return [(one.name, one.score) for one in (await arena.services.drills.bests(server, 1, 0)).table.items]


async def test_neither_answers_nor_an_outage_move_the_end_of_the_minute(arena):
    await start(arena, 1)
    deadline = arena.now + 60
    arena.now += 59
    await answer(arena, 1)
    arena.restart()
    await arena.services.match_timers.restart_turns(lambda _: True, away=40)
    assert (await arena.services.matches.snapshot(arena.last.ref)).deadline == deadline
    arena.now += 1
    await answer(arena, 1)
    assert arena.last.view.phase is Phase.OVER
    assert await bests(arena) == [("Member 1", 1)]


async def test_a_best_only_rises_and_the_earlier_of_equals_leads(arena, database):
    for member, score in [(1, 1), (2, 3), (1, 3), (2, 3), (3, -2), (4, 0), (2, 2)]:
        await run(arena, member, score)
    assert arena.last.view.best == 3
    assert await bests(arena) == [("Member 2", 3), ("Member 1", 3)]
    assert await bests(arena, SERVER + 1) == []
    assert (await audit(database)).problems == []
    async with arena.store.transaction(SERVER) as tx:
        await tx.run("UPDATE drill_bests SET score = 9 WHERE member_id = 1")
        await tx.run("DELETE FROM drill_bests WHERE member_id = 2")
    problems = "".join((await audit(database)).problems)
    assert (problems.count("differs from its score"), problems.count("above its player's")) == (1, 3)


async def test_the_export_holds_only_d12s(arena, randomness):
    randomness.token_bytes = bytes
    await run(arena, 1, 2)
    export = await arena.export(arena.last.ref)
    assert (verify(export).fault, [die.sides for die in export.dice]) == (None, [12] * 6)
    forged = json.loads(write(export))
    forged["dice"][0] |= {"sides": 6, "face": 1}  # What this seed gives on a d6.
    forged["events"][0]["faces"][0]["shows"] = 1
    assert verify_file(json.dumps(forged).encode()).fault == "die 0 is a d6, where the game rolls a d12"
