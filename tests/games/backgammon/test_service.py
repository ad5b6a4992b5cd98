"""Finding a member's games of backgammon."""

import pytest

from bot.core.errors import Refusal
from bot.games.backgammon import service as backgammon_service
from bot.games.backgammon.rules.state import Action, Table, Terms
from tests.service_harness import CHANNEL, SERVER

pytestmark = pytest.mark.usefixtures("no_pictures")


async def begin(arena, host, guest):
    await arena.services.backgammon_tables.open(
        SERVER, CHANNEL, Action("join", host, "Host"), Table(Terms()), arena.presenter
    )
    await arena.act(ref := arena.last.ref, Action("join", guest, "Guest"))
    return ref


async def test_a_member_cannot_open_games_without_end(arena, monkeypatch):
    monkeypatch.setattr(backgammon_service, "MAX_GAMES", 2)
    await begin(arena, 1, 2)
    await begin(arena, 3, 1)
    with pytest.raises(Refusal, match="in 2 games"):
        await begin(arena, 1, 2)
    await begin(arena, 2, 3)


async def test_a_damaged_game_hides_no_other(arena):
    damaged, sound = await begin(arena, 1, 2), await begin(arena, 1, 3)
    async with arena.store.transaction(SERVER) as tx:
        await tx.run("UPDATE matches SET state = '{', opening = '{' WHERE id = ?", damaged.id)
    assert [game.ref for game in await arena.services.backgammon_tables.games_of(SERVER, 1)] == [sound]
