from itertools import repeat

import pytest

from bot.core.errors import Refusal
from bot.games.drill.rules import Action, Phase
from bot.matches.game import Wait
from tests.games.drill.scripted_drills import GAME, LAPSE, after, gathered, race, solo, tap, won_by


def test_a_solo_run_is_one_step_and_a_wrong_answer_costs_a_point_even_below_zero():
    drill = first = solo()
    scores = []
    for right in (False, True, True, True, False):
        drill = after(drill, tap(drill, 1, right))
        scores.append(drill.tally(0).score)
    assert scores == [-1, 0, 1, 2, 1]
    assert (drill.step, drill.page, GAME.wait(drill)) == (first.step, 0, Wait(60, is_turn=False))
    over = after(drill, LAPSE)
    assert (GAME.wait(over), over.page) == (None, 1)
    assert after(over, tap(over, 1)) == over


def test_a_double_tap_does_not_answer_the_next_question():
    answer = tap(solo(), 1)
    assert after(solo(), answer, answer) == after(solo(), answer)


def test_the_order_of_the_choices_depends_on_the_question_and_the_salt():
    def places(salt):
        drill = solo(salt)
        for _ in range(20):
            drill = after(drill, tap(drill, 1))
        return [question.choices.index(56) for question in drill.questions]

    assert set(places("one")) == {0, 1, 2, 3}
    assert places("one") != places("two")
    assert GAME.view(solo(), 1).salt == ""


def test_the_first_right_answer_scores_and_slower_ones_cost_nothing():
    drill = race(1, 2, 3, 4)
    drill = after(drill, tap(drill, 1, right=False), tap(drill, 1))
    assert GAME.awaited(drill) == [2, 3, 4]
    assert (len(GAME.legal(drill, 1)), len(GAME.legal(drill, 2))) == (0, 4)
    drill = after(drill, tap(drill, 2), tap(drill, 3), tap(drill, 4, right=False))
    assert drill.phase is Phase.PAUSED
    assert [drill.tally(seat).score for seat in range(4)] == [-1, 1, 0, 0]
    assert drill.questions[0].answer_of(2).answer == 56


def test_a_question_closes_when_all_are_wrong():
    drill = race(1, 2)
    assert after(drill, tap(drill, 1, False), tap(drill, 2, False)).phase is Phase.PAUSED


def test_a_race_has_ten_questions_on_one_board_and_a_tie_goes_on():
    start = race(1, 2)
    clear = won_by(start, [1] * 6 + [2] * 4)
    assert (clear.phase, clear.leaders, clear.page) == (Phase.OVER, [0], start.page + 1)
    level = won_by(start, [1, 2] * 5)
    broken = won_by(level, [2])
    assert (broken.phase, broken.leaders) == (Phase.OVER, [1])
    for _ in range(5):
        level = after(level, tap(level, 1, False), tap(level, 2, False), LAPSE)
    assert (level.phase, level.leaders) == (Phase.OVER, [0, 1])


def test_three_silent_questions_end_a_race():
    drill = after(won_by(race(1, 2), [2]), *repeat(LAPSE, 5))
    assert drill.phase is Phase.PAUSED
    assert (after(drill, LAPSE).phase, drill.leaders) == (Phase.OVER, [1])


def test_a_race_starts_by_itself_when_it_is_full_or_a_challenge_is_accepted():
    assert gathered(*range(1, 8)).phase is Phase.GATHERING
    assert gathered(*range(1, 9)).phase is gathered(1, 2, invited=2).phase is Phase.PAUSED


def test_leaving_frees_a_seat_or_calls_it_off():
    assert after(gathered(1, 2, 3), Action("leave", 2)).players == [1, 3]
    assert after(gathered(1, 2), Action("leave", 1)).called_off
    assert after(gathered(1, invited=2), Action("leave", 2)).called_off


@pytest.mark.parametrize(
    ("drill", "action", "words"),
    [
        (gathered(invited=1), Action("join", 1), "race yourself"),
        (gathered(1), Action("join", 1), "already in"),
        (gathered(1, invited=2), Action("join", 3), "someone else"),
        (gathered(1, solo=True), Action("join", 2), "someone else"),
        (gathered(1, solo=True), Action("start_solo", 2), "Only whoever opened"),
        (gathered(1, solo=True), Action("open_race", 2), "Only whoever opened"),
        (gathered(1, 2), Action("start_race", 2), "Only whoever opened"),
        (gathered(1, 2), Action("start_solo", 1), "Someone has joined"),
        (gathered(1), Action("start_race", 1), "second player"),
        (gathered(1), Action("leave", 2), "not in this drill"),
        (solo(), Action("answer", 2, question=1), "not in this drill"),
        (solo(), Action("answer", 1, question=2), "not on offer"),
        (solo(), Action("answer", 1, question=1, place=4), "not on offer"),
        (solo(), Action("start_solo", 1), "already started"),
    ],
)
def test_refusals(drill, action, words):
    with pytest.raises(Refusal, match=words):
        after(drill, action)
