from dataclasses import replace
from random import Random

import pytest

from bot.core.errors import Refusal
from bot.games.pig.rules.game import Pig
from bot.games.pig.rules.state import Action, Level, Phase, Table, points
from bot.matches.game import COMPUTER
from tests.scripted_dice import Script

PIG = Pig({})


def do(table, type_, player=0, *faces):
    dice = Script(*faces)
    table, _ = PIG.apply(table, Action(type_, player), dice)
    assert not dice.left
    return table


def gathered(players, **options):
    table = Table(**options)
    for player in range(1, players + 1):
        table = do(table, "join", player)
    return table


def started(players=2, **options):
    """Player 1 has the dice."""
    return do(gathered(players, **options), "start", 1, 6, *[1] * (players - 1))


def rolled(table, *faces):
    for face in faces:
        table = do(table, "roll", table.current.player, face)
    return table


def scores(table):
    return [seat.score for seat in table.seats]


def test_a_1_loses_the_turn():
    table = rolled(started(), 3, 6, 6, 6, 4, 5, 6, 1)
    assert (scores(table), table.current.player, table.turn_total) == ([0, 0], 2, 0)


def test_holding_banks_the_turn():
    table = do(rolled(started(), 6, 3, 4, 2, 6), "hold", 1)
    assert (scores(table), table.current.player) == ([21, 0], 2)


@pytest.mark.parametrize(
    ("faces", "worth"),
    [
        ((1, 1), 25),
        ((2, 2), 8),
        ((3, 3), 12),
        ((4, 4), 16),
        ((5, 5), 20),
        ((6, 6), 24),
        ((1, 6), None),
        ((5, 1), None),
        ((2, 5), 7),
    ],
)
def test_two_dice(faces, worth):
    assert points(faces) == worth


def test_after_double_1s_the_turn_goes_on():
    table = do(started(dice=2), "roll", 1, 1, 1)
    assert (table.turn_total, table.current.player) == (25, 1)


@pytest.mark.parametrize(("face", "winner"), [(4, None), (5, 1)])
def test_reaching_100_banks_by_itself(face, winner):
    table = started()
    table = rolled(replace(table, seats=(replace(table.seats[0], score=95), table.seats[1])), face)
    assert (table.winner, scores(table)[0]) == (winner, 100 if winner else 95)


def test_those_who_tie_the_roll_off_roll_again():
    assert do(gathered(3), "start", 1, 5, 2, 5, 3, 4).current.player == 3


def test_the_eighth_player_starts_the_game_and_turns_go_round():
    table = do(gathered(7), "join", 8, *[1] * 7, 6)
    order = []
    for _ in range(9):
        order.append(table.current.player)
        table = rolled(table, 1)
    assert order == [8, 1, 2, 3, 4, 5, 6, 7, 8]


def test_joining_does_not_make_other_joiners_late():
    assert gathered(1).step == gathered(3).step


def test_a_lapsed_turn_holds():
    table = do(rolled(started(), 4, 5), "lapse")
    assert (scores(table), table.current.player) == ([9, 0], 2)


def test_three_lapses_in_a_row_lose_the_seat():
    table = started()
    for _ in range(2):
        table = rolled(do(table, "lapse"), 1)
    assert do(table, "lapse").winner == 2


def test_a_game_that_nobody_plays_has_no_winner():
    table = started()
    for _ in range(5):
        table = do(table, "lapse")
    assert (table.phase, table.winner) == (Phase.OVER, None)


def test_play_goes_on_without_one_who_leaves():
    table = do(rolled(started(3), 6), "leave", 1)
    assert (table.current.player, table.turn_total) == (2, 0)
    assert rolled(table, 1, 1).current.player == 2


@pytest.mark.parametrize(("turn_total", "choice"), [(0, "roll"), (19, "roll"), (20, "hold")])
def test_the_computer_holds_at_20(turn_total, choice):
    table = replace(do(gathered(1), "play_computer", 1, 1, 6), turn_total=turn_total)
    assert PIG.computer(table, None) == Action(choice, COMPUTER)


@pytest.mark.parametrize(("turn_total", "share"), [(0, 0), (2, 1 / 3), (60, 1 / 3)])
def test_the_careless_computer_holds_at_random(turn_total, share):
    table = replace(do(gathered(1, level=Level.CARELESS), "play_computer", 1, 1, 6), turn_total=turn_total)
    rng = Random(0)
    choices = [PIG.computer(table, rng).type for _ in range(2000)]
    assert choices.count("hold") / 2000 == pytest.approx(share, rel=0.1)


@pytest.mark.parametrize(
    ("table", "action", "reason"),
    [
        (gathered(1), ("start", 1), "second player"),
        (gathered(2), ("start", 2), "whoever opened"),
        (gathered(1), ("play_computer", 2), "whoever opened"),
        (gathered(2), ("play_computer", 1), "has joined"),
        (gathered(2), ("join", 2), "already have a seat"),
        (gathered(1, invited=5), ("join", 2), "someone else"),
        (gathered(2), ("leave", 3), "no seat"),
        (started(), ("roll", 2), "not your turn"),
        (started(), ("roll", 3), "not in this game"),
        (started(), ("hold", 1), "Roll first"),
        (started(), ("join", 3), "already started"),
    ],
)
def test_refusals(table, action, reason):
    with pytest.raises(Refusal, match=reason):
        do(table, *action)
