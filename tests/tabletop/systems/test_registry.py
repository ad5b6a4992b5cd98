import pytest

from bot.tabletop.rules.scores import Species
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.registry import system_of

TIRAE = {
    -5: (-1, 0),
    -4: (1, 2),
    -3: (3, 4),
    -2: (5, 6),
    -1: (7, 8),
    0: (9, 10, 11, 12),
    1: (13, 14),
    2: (15, 16),
    3: (17, 18),
    4: (19, 20),
    5: (21, 22),
}


@pytest.mark.parametrize("species", Species)
@pytest.mark.parametrize(("expected", "scores"), TIRAE.items())
def test_tirae_modifiers_go_on_both_ways(species, expected, scores):
    assert {system_of(Sheet("", {}, species)).modifier(score) for score in scores} == {expected}


def test_generic_modifiers_round_down():
    modifier = system_of(Sheet("", {})).modifier
    assert [modifier(score) for score in (1, 3, 8, 9, 10, 11, 12, 18, 30)] == [-5, -4, -1, -1, 0, 0, 1, 4, 10]
