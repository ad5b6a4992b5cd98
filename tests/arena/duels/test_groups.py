"""What a group fight does to its fighters."""

import pytest

from bot.app.offline import audit
from bot.arena.rules.actions import Forfeit, Start, Withdraw
from bot.arena.rules.state import Terms
from tests.arena.rules.scripted_fight import ATTACK, PASS
from tests.service_harness import SERVER


async def test_a_leaver_is_free_at_once_and_the_rest_when_the_call_expires(arena):
    await arena.create_up_to(3)
    ref = await arena.challenge(1, None, Terms(seats=4))
    for member in (2, 3):
        await arena.accept(ref, member)
    await arena.act(ref, Withdraw(2))
    assert [await arena.fight_of(member) for member in (1, 2, 3)] == [ref, None, ref]
    await arena.wait(600)
    assert ([await arena.fight_of(member) for member in (1, 3)], await arena.balances(1, 3)) == ([None] * 2, [100] * 2)


@pytest.mark.parametrize(("ranked", "balances"), [(True, [120, 90, 90]), (False, [100, 100, 100])])
async def test_even_on_a_night_it_starts_at_once_and_moves_only_the_fees(arena, database, top_dice, ranked, balances):
    await arena.create_up_to(3)
    await arena.open_night()
    ref = await arena.challenge(1, None, Terms(ranked, start_at_melee=True, seats=6))
    for member in (2, 3):
        await arena.accept(ref, member)
    await arena.act(ref, Start(1))
    await arena.ready(1, 2, 3)
    await arena.rounds(ref, 2, {1: ATTACK, 2: PASS, 3: PASS})
    await arena.act(ref, Forfeit(3))
    fighters = [await arena.fighter(member) for member in (1, 2, 3)]
    assert [one.balance for one in fighters] == balances
    assert {(one.ranked_fights, one.rank_points, one.resting_night_id) for one in fighters} == {(0, 0, None)}
    assert (await arena.services.standings.season(SERVER, 0)).table.items == []
    assert (await audit(database, arena.randomness.face)).problems == []
