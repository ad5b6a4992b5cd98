"""Pools that are too large to roll out, against a library that counts them in its own way."""

from fractions import Fraction
from random import Random

import icepool
import pytest
from icepool import d

from bot.dice import odds

DEEP = 22
"""An explosion depth at which icepool cuts less than we do."""


def clamped(die, least):
    return die.map(lambda face: max(face, least))


def random_pool(pick):
    """The same roll in both notations."""
    number, sides = pick.randint(1, 14), pick.choice([4, 6, 8, 10, 12, 20])
    text, die, face, kept = f"{number}d{sides}", d(sides), pick.randint(1, sides - 1), pick.randint(1, number)
    for _ in range(pick.randint(0, 2)):
        word, die = pick.choice(
            [
                (f"ro{face}", die.map(lambda x: d(sides) if x == face else x)),
                (f"rr<{face}", die.map(lambda x: d(sides - face + 1) + face - 1 if x < face else x)),
                (f"mi{face}", clamped(die, face)),
                (f"ma{face}", die.map(lambda x: min(x, face))),
            ]
        )
        text += f" {word}"
    pool, low = die.pool(number), (number - kept + 1) // 2
    word, pool = pick.choice(
        [
            ("", pool),
            (f"kh{kept}", pool.highest(kept)),
            (f"kl{kept}", pool.lowest(kept)),
            (f"km{kept}", pool[low : low + kept]),
            (f"dl{kept - 1}", pool.lowest(drop=kept - 1)),
        ]
    )
    if pick.random() < 0.3:
        return f"({text} {word} t{face})", pool.keep_outcomes(lambda x: x >= face).size()
    return f"({text} {word})", pool.sum()


def chances(die):
    return {total: Fraction(weight, die.denominator()) for total, weight in die.items() if weight}


@pytest.mark.parametrize("seed", range(4))
def test_pools_and_what_is_made_of_them(seed):
    pick = Random(seed)
    for _ in range(15):
        (a, one), (b, other) = random_pool(pick), random_pool(pick)
        text, expected = pick.choice(
            [
                (a, one),
                (f"{a} + {b}", one + other),
                (f"{a} - 3 * {b}", one - other * 3),
                (f"{a} >= {b}", (one >= other).if_else(1, 0)),
                (f"max({a}, {b})", icepool.highest(one, other)),
                (f"{{{a}, {b}, {a}}}kl2", icepool.lowest(one, other, one, keep=2)),
            ]
        )
        assert dict(odds(text).items()) == chances(expected), text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("60d6", lambda: 60 @ d(6)),
        ("31d7 + 20d12", lambda: 31 @ d(7) + 20 @ d(12)),
        ("2d300", lambda: 2 @ d(300)),
        ("3d200kh1", lambda: d(200).highest(3)),
        ("25d10kh12", lambda: d(10).highest(25, 12)),
        ("30d10t7f1", lambda: 30 @ d(10).map(lambda x: (x >= 7) - (x == 1))),
        ("(2d6)d(1d4 + 2)", lambda: icepool.map(lambda n, sides: n @ d(sides + 2), 2 @ d(6), d(4))),
    ],
)
def test_larger_rolls(text, expected):
    assert dict(odds(text).items()) == chances(expected())


def exploding(sides, worth, extra_worth=None):
    """What one die and its chain add up to."""
    chain = 0
    for each in [extra_worth or worth] * DEEP + [worth]:
        chain = icepool.Die([*map(each, range(1, sides)), each(sides) + chain])
    return chain


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5d6!", lambda: 5 @ d(6).explode(depth=DEEP)),
        ("2d8!! - 1d10!>8", lambda: 2 @ d(8).explode(depth=DEEP) - d(10).explode([9, 10], depth=DEEP)),
        ("3d6!p", lambda: 3 @ exploding(6, int, lambda x: x - 1)),
        ("8d10!t7", lambda: 8 @ exploding(10, lambda x: int(x >= 7))),
        ("4d10!!kh2", lambda: d(10).explode(depth=15).highest(4, 2)),
        ("4d6!kh3", lambda: d(6).explode_to_pool(4, depth=DEEP).highest(3).sum()),
        ("{1d8!, 1d6!}kh1", lambda: icepool.highest(d(8).explode(depth=DEEP), d(6).explode(depth=DEEP))),
        ("(1d4!)d6", lambda: d(4).explode(depth=DEEP) @ d(6)),
    ],
)
def test_explosions_differ_by_less_than_the_cut(text, expected):
    ours, theirs = odds(text), chances(expected())
    assert ours.samples is None
    assert 0 < ours.cut < 1e-12
    assert sum(abs(ours.probability(total) - chance) for total, chance in theirs.items()) < 2e-12
