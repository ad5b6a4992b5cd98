import csv
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from bot.games.pig import solve


@pytest.mark.parametrize(("dice", "name"), [(1, "pig_one.tsv"), (2, "pig_two.tsv")])
def test_it_agrees_with_independent_solvers(strategies, dice, name):
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 100
    for row in rows:
        position = int(row["me"]), int(row["opp"]), int(row["turn_total"])
        roll, hold = strategies[dice].prospects(*position)
        assert strategies[dice].win_chance(*position) == pytest.approx(float(row["p_win"]), abs=1e-8)
        assert strategies[dice].should_hold(*position) == (row["best_action"] == "hold")
        assert abs(roll - hold) == pytest.approx(float(row["margin"]), abs=1e-8)


@pytest.mark.parametrize(("dice", "chance", "holds_at"), [(1, 0.530592725, 21), (2, 0.535963071, 27)])
def test_the_opening(strategies, dice, chance, holds_at):
    assert strategies[dice].win_chance(0, 0, 0) == pytest.approx(chance, abs=1e-9)
    assert next(total for total in range(100) if strategies[dice].should_hold(0, 0, total)) == holds_at


def test_on_99_all_the_first_to_miss_a_1_wins():
    assert solve().win_chance(99, 99, 0) == pytest.approx(6 / 7, abs=1e-12)


@pytest.mark.parametrize("turn_total", [10, 500])
def test_the_goal_is_a_win(strategies, turn_total):
    assert (strategies[1].win_chance(90, 99, turn_total), strategies[1].should_hold(90, 99, turn_total)) == (1, True)


@pytest.mark.parametrize("dice", [0, 3, "1", 1.0, True, None])
def test_only_one_die_or_two_can_be_solved(dice):
    with pytest.raises(ValueError, match="dice must be 1 or 2"):
        solve(dice)


@pytest.mark.parametrize(
    ("position", "error", "message"),
    [
        ((-1, 0, 0), ValueError, "score must be from 0 to 99, not -1"),
        ((0, 100, 0), ValueError, "opponent must be from 0 to 99, not 100"),
        ((0, 0, -2), ValueError, "turn_total must be 0 or more"),
        ((0, 0, 2.5), TypeError, "turn_total must be a whole number"),
        (("3", 0, 0), TypeError, "score must be a whole number"),
    ],
)
def test_a_position_that_cannot_be_is_refused(strategies, position, error, message):
    for ask in (strategies[1].win_chance, strategies[1].should_hold):
        with pytest.raises(error, match=message):
            ask(*position)


def test_a_strategy_is_used_without_numpy(strategies):
    script = (
        "import pickle, sys, cogs.games.pig.commands; strategy = pickle.load(sys.stdin.buffer);"
        "print(strategy.should_hold(0, 0, 21), 'numpy' in sys.modules)"
    )
    answer = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(strategies[1]))
    assert answer.split() == [b"True", b"False"]
