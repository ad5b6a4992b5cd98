from collections import Counter, defaultdict
from itertools import product

import pytest

from bot.games.drill.rules import choices_for
from tests.scripted_dice import Script

FACES = range(1, 13)


@pytest.fixture(scope="module")
def questions():
    """Every question and its choices, each as likely as the next."""
    picks = list(product(range(1, 5), range(1, 5), range(1, 4), range(1, 3), [1]))
    return [(a * b, choices_for(a * b, Script(*pick))) for a, b in product(FACES, FACES) for pick in picks]


def test_the_choices_are_four_products_of_the_table_that_parity_cannot_tell_apart(questions):
    table = {answer for answer, _ in questions}
    for answer, choices in questions:
        assert answer in choices
        assert len(set(choices) & table) == len(choices) == 4
        assert {choice % 2 for choice in choices} == {answer % 2}
    assert {choice for answer, choices in questions if answer == 56 for choice in choices} == {
        48,
        50,
        54,
        56,
        60,
        64,
        66,
    }


def test_every_place_is_as_likely_to_be_right(questions):
    assert Counter(choices.index(answer) for answer, choices in questions) == dict.fromkeys(
        range(4), len(questions) // 4
    )


def test_the_best_guess_from_the_choices_alone_loses_points(questions):
    answers = defaultdict(Counter)
    for answer, choices in questions:
        answers[choices][answer] += 1
    right = sum(max(seen.values()) for seen in answers.values()) / len(questions)
    by_size = Counter(sorted(choices).index(answer) for answer, choices in questions)
    assert round(right, 2) == 0.35
    assert max(by_size.values()) / len(questions) < 0.27
