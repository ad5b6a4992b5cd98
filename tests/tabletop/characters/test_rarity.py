import random
from fractions import Fraction

import pytest

from bot.tabletop.characters.rarity import SAMPLES, rarity
from bot.tabletop.rules.abilities import Species
from bot.tabletop.systems.generic.methods import BUILT_IN, from_expression
from bot.tabletop.systems.tirae.peoples import for_species
from tests.dice.scripted import Script

METHODS = {method.name: method for method in BUILT_IN}
MEAN_3D6, MEAN_4D6KH3, MEAN_5D6KH3 = Fraction(21, 2), Fraction(15869, 1296), Fraction(34811, 2592)


class SeededDice:
    def __init__(self):
        self.drawn = 0
        self._random = random.Random(1)

    def __call__(self, sides):
        self.drawn += 1
        return self._random.randint(1, sides)


def exactly(method, total):
    found = rarity(method, total, Script(""))
    assert found.exact
    return found


def chance_of_at_least(method, total):
    found = exactly(method, total)
    if found.high:
        return found.chance
    return 1 - exactly(method, total - 1).chance


@pytest.mark.parametrize(
    ("method", "mean"),
    [
        (METHODS["4d6 drop lowest"], 6 * MEAN_4D6KH3),
        (METHODS["3d6 in order"], 6 * MEAN_3D6),
        (METHODS["2d6+6"], 6 * 13),
        (METHODS["5d6 drop two"], 6 * MEAN_5D6KH3),
        (for_species(Species.LIZARDFOLK), MEAN_4D6KH3 + MEAN_5D6KH3 + 4 * MEAN_3D6),
        (from_expression("4d6 d1"), 6 * MEAN_4D6KH3),
    ],
)
def test_the_chances_give_the_known_means(method, mean):
    # The mean of a positive whole number is the sum of its chances to reach 1, 2, 3 and so on.
    assert sum(chance_of_at_least(method, total) for total in range(1, 109)) == mean


def test_the_best_and_the_worst_set():
    method = METHODS["4d6 drop lowest"]
    assert exactly(method, 108) == (Fraction(21, 1296) ** 6, True, True)
    assert exactly(method, 18) == (Fraction(1, 1296) ** 6, False, True)


def test_the_standard_array_is_not_rare_or_common():
    assert rarity(METHODS["standard array"], 72, Script("")) is None


def test_an_estimate_is_marked_and_near_the_truth():
    dice = SeededDice()
    estimate = rarity(from_expression("d6+d6+d6"), 70, dice)
    assert not estimate.exact
    assert estimate.chance == pytest.approx(exactly(METHODS["3d6 in order"], 70).chance, abs=0.08)
    assert dice.drawn == 3 * SAMPLES


@pytest.mark.parametrize("text", ["30d6kh3", "d6+d6+d6+d6+d6", "9/(d6-1)", "3d1"])
def test_what_is_costly_or_certain_gets_no_estimate(text):
    dice = SeededDice()
    assert rarity(from_expression(text), 70, dice) is None
    assert dice.drawn <= 7 * SAMPLES
