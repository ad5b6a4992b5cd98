"""The odds of a roll from its text, against icepool from its objects."""

import subprocess
import sys

# Each depth is the least at which icepool, too, cuts under 1e-12 of the whole roll.
ROLLS = {
    "3d6": "3 @ d(6)",
    "4d6kh3": "d(6).highest(4, 3)",
    "100d6": "100 @ d(6)",
    "500d6": "500 @ d(6)",
    "100d100": "100 @ d(100)",
    "20d20kh10": "d(20).highest(20, 10)",
    "50d10kh25": "d(10).highest(50, 25)",
    "10d6!": "10 @ d(6).explode(depth=16)",
    "30d10t7": "30 @ (d(10) >= 7)",
    "8d6r1+2d8mi3": "8 @ d(6).reroll([1], depth=1) + 2 @ d(8).clip(3, None)",
    "6d10!!kh3": "d(10).explode(depth=12).highest(6, 3)",
}
GROWTH = {"100d6": "1000d6", "10d100": "100d100", "10d6!": "100d6!", "30d10t7": "300d10t7", "10d10kh5": "100d10kh50"}
TRIES = 5

# icepool keeps what it has worked out, so each try has a new process. Each first answers an unrelated question, so
# that imports and first calls are not timed.
_SCRIPT = """
import time, tracemalloc
{imports}
{warm_up}
{trace} and tracemalloc.start()
start = time.process_time()
mean = {mean}
print(time.process_time() - start, tracemalloc.get_traced_memory()[1], float(mean))
"""
_OURS = {"imports": "from bot.dice import odds", "warm_up": "odds('2d3!kh1 + 2d5r1').mean"}
_THEIRS = {"imports": "from icepool import d", "warm_up": "(d(3).explode(depth=2).highest(2) + 2 @ d(5)).mean()"}


def _once(side, mean, trace=False):
    script = _SCRIPT.format(**side, mean=mean, trace=trace)
    return tuple(
        map(float, subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split())
    )


def _ours(text, trace=False):
    return _once(_OURS, f"(found := odds({text!r})).samples or found.mean", trace)


def measure():
    rows = []
    for text, peer in ROLLS.items():
        ours, theirs = [], []
        while len(ours) < TRIES and sum(seconds for seconds, *_ in theirs) < 5:
            ours.append(_ours(text))
            theirs.append(_once(_THEIRS, f"({peer}).mean()"))
        assert abs(ours[0][2] - theirs[0][2]) < 1e-8, f"the means of {text} differ"
        rows.append((text, min(ours)[0], min(theirs)[0]))
    return rows


def growth():
    """By how much time and peak memory grow at ten times the dice."""
    return [
        (
            small,
            large,
            min(_ours(large)[0] for _ in range(3)) / min(_ours(small)[0] for _ in range(3)),
            _ours(large, trace=True)[1] / _ours(small, trace=True)[1],
        )
        for small, large in GROWTH.items()
    ]
