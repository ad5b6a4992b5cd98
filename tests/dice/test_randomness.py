import sys

import pytest

from bot.dice import randomness, roll
from bot.dice.randomness import secure_dice, secure_die


def test_every_face_comes_up_and_no_other():
    # A face goes missing by chance less often than once in 10^70 runs.
    assert {secure_die(6) for _ in range(1000)} == {1, 2, 3, 4, 5, 6}
    assert {die.face for die in roll("1000d6")[0].dice} == {1, 2, 3, 4, 5, 6}


def test_draws_that_would_favour_low_faces_are_replaced(monkeypatch):
    # 2^64 leaves 4 over when divided by 6, so the top four draws are the biased ones.
    draws = iter([2**64 - 4, 2**64 - 5, 2**64 - 1, 0])

    def urandom(size):
        return b"".join(next(draws).to_bytes(8, sys.byteorder) for _ in range(size // 8))

    monkeypatch.setattr(randomness, "urandom", urandom)
    assert secure_dice(2, 6) == [6, 1]


@pytest.mark.parametrize("sides", [0, -1, 2**64 + 1])
def test_impossible_die(sides):
    with pytest.raises(ValueError, match="sides"):
        secure_die(sides)
