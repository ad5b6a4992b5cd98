from random import Random

import pytest

from bot.games.pig.rules.game import Pig
from bot.games.pig.rules.review import Choice, review, roll_counts
from bot.games.pig.rules.state import Action, Level, Phase, Table
from bot.matches.game import COMPUTER, Playthrough
from tests.scripted_dice import Script


def scripted(*steps, players=2):
    """Player 1 starts. A step is a face to roll, or an action of whoever has the dice."""
    game, table, events = Pig({}), Table(max_players=players), []
    dice = Script(6, *[1] * (players - 1), *(step for step in steps if isinstance(step, int)))
    for player in range(1, players + 1):
        table, events = game.apply(table, Action("join", player), dice)
    for step in steps:
        table, news = game.apply(table, Action("roll" if isinstance(step, int) else step, table.current.player), dice)
        events += news
    return table, events


def against_the_computer(strategies, seed, level, choose, dice=1):
    rng = Random(seed)
    play = Playthrough(Pig(strategies), Table(dice, level=level), rng.randbytes(32))
    log = play.play([Action("join", 1), Action("play_computer", 1)])
    while play.state.phase is Phase.PLAYING:
        log += play.play([Action(choose(play.state, rng), 1)])
    return play.state, [event for entry in log for event in entry.events]


def erratically(table, rng):
    return rng.choices(["roll", "hold", "lapse", "leave"], [70, 25 * bool(table.rolls), 4, 0.5])[0]


def hold_at_20(table, _):
    return "hold" if table.turn_total >= 20 else "roll"


@pytest.mark.parametrize("seed", range(24))
def test_luck_and_mistakes_add_up_to_the_result(strategies, seed):
    dice = seed % 2 + 1
    table, events = against_the_computer(strategies, seed, list(Level)[seed % 3], erratically, dice)
    reviewed = review(table, events, strategies[dice])
    own, other = (account.luck - account.mistake_cost - account.forfeited for account in reviewed.by_seat)
    assert 0.5 + own - other == pytest.approx(int(table.winner == 1), abs=1e-12)
    assert (reviewed.chances(0)[-1], reviewed.chances(1)[-1]) == (table.winner == 1, table.winner == COMPUTER)
    turns = [turn for turn, _ in reviewed.timeline]
    assert turns == sorted(set(turns))


@pytest.mark.parametrize("dice", [1, 2])
def test_only_the_optimal_computer_makes_no_mistakes(strategies, dice):
    def mistake_cost(level):
        games = [against_the_computer(strategies, seed, level, hold_at_20, dice) for seed in range(6)]
        return sum(review(*game, strategies[dice]).by_seat[1].mistake_cost for game in games)

    assert mistake_cost(Level.CARELESS) > mistake_cost(Level.HOLD_AT_20) > mistake_cost(Level.OPTIMAL) == 0


def test_a_mistake_costs_the_same_however_the_die_falls(strategies):
    best = strategies[1]
    cost = 1 - best.win_chance(0, 24) - (1 - best.win_chance(0, 0)) / 6
    cost -= sum(best.win_chance(0, 0, 24 + face) for face in range(2, 7)) / 6
    lucky, unlucky = (review(*scripted(6, 6, 6, 6, face), best).by_seat[0] for face in (6, 1))
    [mistake] = lucky.mistakes
    assert (mistake.choice, mistake.turn_total, mistake.cost) == (Choice.ROLLED, 24, pytest.approx(cost))
    assert unlucky.mistakes == [mistake]
    assert unlucky.luck < 0 < lucky.luck


def test_luck_is_nothing_on_average(strategies):
    def luck(*steps):
        return review(*scripted(*steps), strategies[1]).by_seat[0].luck

    assert sum(luck(5, 4, face) for face in range(1, 7)) / 6 == pytest.approx(luck(5, 4))
    assert luck() == pytest.approx(0.030592725), "winning the roll-off"


def test_holding_early_and_letting_a_turn_lapse_are_mistakes(strategies):
    first, second = review(*scripted(4, "hold", "lapse"), strategies[1]).by_seat
    assert [(one.choice, one.turn, one.score, one.opponent, one.turn_total) for one in first.mistakes] == [
        (Choice.HELD, 1, 0, 0, 4)
    ]
    assert [(one.choice, one.turn, one.opponent) for one in second.mistakes] == [(Choice.LAPSED, 2, 4)]


def test_leaving_gives_up_the_whole_chance(strategies):
    first, second = review(*scripted(6, "leave"), strategies[1]).by_seat
    assert (first.forfeited, second.forfeited) == (strategies[1].win_chance(0, 0, 6), 0)


def test_a_larger_table_has_its_busts_counted():
    assert roll_counts(*scripted(2, 3, 1, 1, 5, "hold", players=3)) == [(3, 1, 0.5), (1, 1, 1 / 6), (1, 0, 1 / 6)]
