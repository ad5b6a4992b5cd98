import logging
from random import Random

import pytest

from bot.core.workers.process import JobFailed
from bot.games.backgammon import bgsage_engine
from bot.games.backgammon.match_type import BackgammonMatchType
from bot.games.backgammon.rules.computer import CubeState, SimpleEngine, choose
from bot.games.backgammon.rules.notation import format_play
from bot.games.backgammon.rules.position import START, Step, decode, plays
from bot.games.backgammon.rules.state import Engine, Opening, Phase, Terms, Turn
from tests.games.backgammon.tables import at_random, cubeless_simple_engine, played_out, position, table
from tests.games.backgammon.test_plays import ROWS

needs_bgsage = pytest.mark.skipif(not bgsage_engine.is_installed(), reason="bgsage is not installed")
either_engine = pytest.mark.parametrize(
    "evaluator", [SimpleEngine(), pytest.param(bgsage_engine.BgsageEngine(), marks=needs_bgsage)]
)
OPENING = table(phase=Phase.MOVING, roll=(3, 1))


def test_the_simple_engine_beats_random_play():
    rng = Random(1)
    assert sum(played_out(seed, cubeless_simple_engine, at_random(rng)).seats[0].score > 0 for seed in range(30)) >= 27


@either_engine
def test_it_makes_its_five_point(evaluator):
    action = choose(OPENING, evaluator)
    assert (format_play(START, action.play), action.engine) == ("8/5 6/5", evaluator.engine)


@either_engine
def test_it_doubles_when_ahead_drops_when_lost_and_beavers_only_by_option(evaluator):
    ahead = position({6: 3, 5: 3, 4: 3}, {19: 5, 20: 4, 21: 3})
    assert choose(table(), evaluator).type == "roll"
    assert choose(table(position=ahead), evaluator).type == "double"
    assert choose(table(position=ahead, phase=Phase.DOUBLED), evaluator).type == "drop"
    assert choose(table(position=ahead.flipped(), phase=Phase.DOUBLED), evaluator).type == "take"
    rash = table(position=ahead.flipped(), phase=Phase.DOUBLED, terms=Terms(beaver=True))
    assert choose(rash, evaluator).type == "beaver"


@either_engine
def test_it_spends_its_roll_over_only_on_a_large_swing(evaluator):
    close = position({6: 2, 5: 2}, {19: 2, 20: 2})

    def own(now, roll):
        return choose(table(phase=Phase.MOVING, position=now, roll=roll, roll_overs=(0,)), evaluator).type

    assert (own(close, (2, 1)), own(close, (6, 5)), own(START, (2, 1))) == ("roll_over", "move", "move")
    lucky = Turn(close, (5, 5), (Step(6, 5), Step(6, 5), Step(5, 5), Step(5, 5)))
    behind = position({1: 2}, {19: 2, 20: 2}).flipped()
    assert choose(table(position=behind, last=lucky, roll_overs=(0,)), evaluator).type == "roll_over"


@either_engine
def test_it_weighs_a_roll_that_cannot_be_played(evaluator):
    shut_out = position({25: 1, 6: 14}, {19: 2, 20: 2, 8: 11})
    assert evaluator.equity(shut_out, (6, 6)) < evaluator.equity(shut_out, (4, 4))


def test_the_simple_engine_finishes_a_game_with_every_option():
    terms = Terms(roll_over=True, beaver=True, opening=Opening.MAY_REROLL)
    end = played_out(3, lambda now: choose(now, SimpleEngine()), at_random(Random(1)), terms=terms)
    assert any(seat.score for seat in end.seats)


@needs_bgsage
def test_bgsage_sees_the_same_board_as_we_do():
    for id_, one, other, count in ROWS[::10]:
        if count:
            now, roll = decode(id_), (one, other)
            assert bgsage_engine.BgsageEngine().best(now, roll, CubeState(2, "opponent", beaver=False)) in plays(
                now, roll
            )


class InProcessWorkers:
    async def run(self, job, *arguments, **_options):
        return job(*arguments)


class FailingWorkers:
    async def run(self, job, *arguments, **_options):
        raise JobFailed("That was interrupted on my side.")


@pytest.mark.parametrize(
    ("installed", "workers", "warning"),
    [
        (False, InProcessWorkers(), ""),
        (True, InProcessWorkers(), "IllegalEngineMove"),
        (True, FailingWorkers(), "JobFailed"),
    ],
)
async def test_the_simple_engine_plays_if_bgsage_is_absent_wrong_or_dead(
    monkeypatch, caplog, installed, workers, warning
):
    monkeypatch.setattr(bgsage_engine, "is_installed", lambda: installed)
    monkeypatch.setattr(bgsage_engine.BgsageEngine, "best", lambda self, position, roll, cube_state: position)
    with caplog.at_level(logging.WARNING):
        assert (await BackgammonMatchType(workers).think(OPENING, Random())).engine is Engine.SIMPLE
    assert warning in caplog.text if warning else not caplog.text
