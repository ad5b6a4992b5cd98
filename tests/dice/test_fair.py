import hashlib
import hmac
from collections import Counter

from bot.dice import fair

SEED = bytes(range(32))


def test_a_die_is_the_documented_hmac():
    digest = hmac.new(SEED, b"7:0", hashlib.sha256).hexdigest()
    assert fair.face(SEED, 7, 20) == int(digest[:16], 16) % 20 + 1
    assert fair.seal(SEED) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"


def test_values_that_would_favour_low_faces_are_drawn_again():
    """With this many sides, a plain remainder would put half of the rolls in the lowest third."""
    sides = 3 << 62
    low = sum(fair.face(SEED, n, sides) <= sides // 3 for n in range(3000))
    assert 900 < low < 1100


def test_faces_are_even():
    counts = Counter(fair.face(SEED, n, 6) for n in range(6000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert sum((count - 1000) ** 2 / 1000 for count in counts.values()) < 20.5  # Chi-squared at p = 0.001.


def test_dice_go_on_from_where_they_stopped():
    whole, rest = fair.FairDice(SEED, 0), fair.FairDice(SEED, 2)
    assert [whole(20) for _ in range(4)][2:] == [rest(20), rest(20)]
    assert rest.draws == whole.draws[2:]
