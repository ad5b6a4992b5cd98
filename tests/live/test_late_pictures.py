"""No fight waits for a picture."""

import asyncio
from dataclasses import replace

import pytest

from bot.arena.tournaments.rules import Stage
from bot.arena.tournaments.service import Tournaments
from bot.arena.venues.repo import venues_of
from bot.core.workers.pool import WorkersBusy
from bot.live import late_pictures
from bot.live.late_pictures import LatePictures
from tests.service_harness import MINUTE, SERVER


@pytest.mark.usefixtures("top_dice")
async def test_a_tournament_is_fought_out_while_its_bracket_is_drawn_and_is_put_away_after(arena, monkeypatch):
    drawn = asyncio.Event()

    async def slowly(_, view):
        await drawn.wait()
        return replace(view, picture=view.state.stage.encode())

    monkeypatch.setattr(Tournaments, "with_picture", slowly)
    await arena.create_up_to(3)
    await arena.call_tournament(1, 2, 3)
    await arena.wait(5 * MINUTE)
    for winner, loser in ((2, 3), (1, 2)):
        await arena.knock_out(await arena.ready(winner, loser), winner, loser)
        await arena.run_for(3)
    assert (arena.publisher.boards[-1].state.stage, arena.publisher.boards[-1].picture) == (Stage.OVER, None)
    drawn.set()
    await arena.run_for(2)
    assert arena.publisher.boards[-1].picture == Stage.OVER.encode()
    assert await venues_of(arena.store.reader, SERVER) == {}


async def test_a_picture_is_drawn_once_unless_it_failed_and_only_the_latest_are_kept(monkeypatch):
    pictures, drawn = LatePictures(), []

    async def get(board):
        async def draw():
            drawn.append(board)
            if len(drawn) == 1:
                raise WorkersBusy
            return board.encode()

        return await pictures.get(board, "the same", draw, seconds=60)

    monkeypatch.setattr(late_pictures, "MAX_PICTURES", 2)
    assert [await get(board) for board in "aaabca"] == [None, b"a", b"a", b"b", b"c", b"a"]
    assert "".join(drawn) == "aabca"
