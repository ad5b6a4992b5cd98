import csv
from pathlib import Path
from random import Random

import pytest

from bot.core.errors import Refusal
from bot.games.backgammon import outcomes
from bot.games.backgammon.rules.notation import format_play, parse_play
from bot.games.backgammon.rules.position import (
    START,
    Step,
    after,
    can_begin,
    decode,
    encode,
    loss_factor,
    next_steps,
    pips,
    plays,
)
from tests.games.backgammon.tables import position

with Path(__file__).with_name("backgammon_moves.tsv").open() as file:
    ROWS = [
        (row["position_id"], int(row["die1"]), int(row["die2"]), int(row["n_positions"]))
        for row in csv.DictReader(file, delimiter="\t")
    ]


def test_the_counts_are_those_of_gnu_backgammon():
    assert len(ROWS) == 150
    assert [len(outcomes(id_, one, other)) for id_, one, other, _ in ROWS] == [row[3] for row in ROWS]
    assert all(outcomes(id_, one, other) == outcomes(id_, other, one) for id_, one, other, _ in ROWS)


def test_position_ids_are_gnu_backgammons_and_an_outcome_has_the_opponent_on_roll():
    assert encode(START) == "4HPwATDgc/ABMA"
    assert pips(START.mine) == 167
    assert "sGfwATDgc/ABMA" in outcomes("4HPwATDgc/ABMA", 3, 1)
    assert all(encode(decode(id_)) == id_ for id_, *_ in ROWS)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("4HPwATDgc", 1, 2), "14 characters"),
        (("//////////////", 1, 2), "more than 15"),
        ((encode(position({6: 2}, {6: 2})), 1, 2), "both sides"),
        (("4HPwATDgc/ABMA", 0, 7), "not a roll"),
    ],
)
def test_outcomes_names_a_bad_argument(arguments, words):
    with pytest.raises(ValueError, match=words):
        outcomes(*arguments)


@pytest.mark.parametrize(
    ("mine", "theirs", "roll", "legal"),
    [
        ({24: 1}, {13: 2}, (6, 5), {"24/18"}),
        ({24: 1}, {13: 2, 18: 2}, (6, 5), {"24/19"}),
        ({25: 2, 6: 1}, {19: 2}, (6, 5), {"bar/20"}),
        ({25: 1, 6: 1}, {19: 2}, (6, 6), set()),
        ({7: 1, 2: 1}, None, (6, 5), {"7/1 2/off", "7/off"}),
        ({5: 1, 2: 2}, None, (6, 6), {"5/off 2/off(2)"}),
        ({24: 1}, {18: 1}, (6, 5), {"24/18*/13", "24/13"}),
    ],
)
def test_both_dice_else_the_larger_the_bar_first_and_bearing_off(mine, theirs, roll, legal):
    now = position(mine, theirs)
    assert {format_play(now, play) for play in plays(now, roll).values()} == legal


def test_a_step_that_would_waste_a_die_cannot_begin_a_play():
    now = position({24: 1, 6: 1}, {18: 2, 1: 2, 13: 2, 20: 1})
    assert Step(6, 4) in now.steps(4)
    assert not can_begin(now, (6, 4), (Step(6, 4),))
    assert can_begin(now, (6, 4), (Step(24, 4),))


def test_gammons_and_backgammons():
    assert [loss_factor(position(mine).mine) for mine in ({24: 14}, {18: 15}, {19: 1, 6: 14}, {25: 15})] == [1, 2, 3, 3]


def test_every_play_reads_back_as_it_was_written():
    rng = Random(1)
    for id_, one, other, count in ROWS:
        now, roll = decode(id_), (one, other)
        for end, play in rng.sample(list(plays(now, roll).items()), min(count, 12)):
            assert after(now, parse_play(now, roll, format_play(now, play))) == end


def test_any_order_of_steps_in_a_double_is_a_legal_play():
    """`can_begin` takes this for granted."""
    rng = Random(2)
    for id_, *_ in ROWS:
        start = now = decode(id_)
        die = rng.randint(3, 6)
        for _ in range(4):
            now = now.after(rng.choice(steps)) if (steps := next_steps(now, (die,))) else now
        assert now in (plays(start, (die, die)) or [start])


@pytest.mark.parametrize(
    ("now", "roll", "typed", "meant"),
    [
        (START, (6, 2), "13/11, 24/18", "24/18 13/11"),
        (START, (6, 2), " 24 - 18  13→11 ", "24/18 13/11"),
        (START, (6, 5), "24/18/13", "24/13"),
        (START, (3, 3), "8/5 (2) 6/3x2", "8/5(2) 6/3(2)"),
        (position({25: 2}, {1: 2}), (2, 2), "BAR/21(2)", "bar/21(2)"),
        (position({25: 1, 6: 1}, {1: 2}), (3, 2), "6/4 25/22", "bar/22 6/4"),
        (position({8: 2}), (4, 4), "8/0(2)", "8/off(2)"),
        (position({3: 1}), (6, 1), "3/off", "3/off"),
        (position({24: 1}, {18: 1}), (6, 5), "24/13", "24/13"),
        (position({24: 1}, {18: 1}), (6, 5), "24*/13", "24/18*/13"),
    ],
)
def test_typed_plays(now, roll, typed, meant):
    assert format_play(now, parse_play(now, roll, typed)) == meant


@pytest.mark.parametrize(
    ("now", "roll", "typed", "why"),
    [
        (START, (6, 5), "run!", "cannot read “run!”"),
        (START, (6, 5), " , ", "names no move"),
        (START, (6, 5), "30/24", "no point 30"),
        (START, (6, 5), "1/7 12/17", "1/7 does not go forward"),
        (START, (6, 5), "8/2(3) 13/8(2)", "That is 5 moves"),
        (START, (6, 5), "24/18 20/15", "20/15: you have no checker to move from 20"),
        (START, (6, 5), "bar/19", "no checker to move from the bar"),
        (START, (6, 5), "24/19 24/18", "24/19: your opponent holds 19 with 5"),
        (START, (6, 5), "24/18 13/9", "13/9: that is a move of 4, and you have 5 to play"),
        (START, (6, 5), "24/18 13/8 13/7", "use up the dice"),
        (START, (6, 5), "24/18", "both dice when you can, and that leaves the 5"),
        (START, (6, 5), "6/off 13/8", "must be on 1 to 6"),
        (START, (5, 5), "24/14 13/8(2)", "touch down on the way, and your opponent holds 19"),
        (START, (3, 3), "8/5(2)", "4 of these can be played. That plays only 2"),
        (position({25: 1, 13: 2}, {1: 2}), (6, 5), "13/8 13/7", "bar must come in first"),
        (position({25: 1, 13: 2}, {19: 2}), (6, 6), "13/7", "no legal move"),
        (position({5: 2, 2: 2}), (6, 4), "2/off 5/1", "only from your highest point, which is 5"),
        (position({24: 1}, {13: 2}), (6, 5), "24/19", "must be the larger: the 6"),
        (position({24: 1}, {18: 1, 19: 1}), (6, 5), "24/13", "two ways. Type 24/18*/13 or 24/19*/13"),
    ],
)
def test_an_illegal_play_is_told_why(now, roll, typed, why):
    with pytest.raises(Refusal) as refusal:
        parse_play(now, roll, typed)
    assert why in str(refusal.value)


def test_any_typed_moves_give_a_legal_play_or_a_refusal():
    rng, read = Random(3), 0
    for id_, one, other, _ in ROWS:
        now, roll = decode(id_), (one, other)
        for _ in range(20):
            sources = rng.choices([place for place in range(1, 26) if now.mine[place]], k=rng.randint(1, 4))
            hops = [f"{source}/{max(source - rng.choice([*roll, sum(roll)]), 0)}" for source in sources]
            try:
                play = parse_play(now, roll, " ".join(hops))
            except Refusal:
                continue
            assert after(now, play) in plays(now, roll)
            read += 1
    assert read > 100
