"""Solving one-die Pig, beside value iteration over the whole table. Run it with `python -m tests.bench.pig`."""

import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from bot.games.pig import solve
from bot.games.pig.rules.state import GOAL

T = TypeVar("T")

RUNS = 5
ACCURACY = 1e-8
# The loosest power of ten at which the peer is still right to `ACCURACY`.
PEER_TOLERANCE = 1e-10


def value_iteration() -> np.ndarray:
    """The chances at the start of a turn, by score and opponent. Each pass works out every position from the last.

    It has the solver's advantages but for the method: contiguous planes, matrix products in place, no work on
    positions that cannot arise, and a test for convergence that reads only the starts of turns.
    """
    table = np.ones((GOAL + 6, GOAL, GOAL))  # By score plus turn total, score, and opponent.
    table[:GOAL] = 0.5
    faces, scores = np.full(5, 1 / 6), np.arange(GOAL)
    while True:
        starts = table[scores, scores]
        after_passing = np.ascontiguousarray(1 - starts.T)
        from_a_bust = after_passing / 6
        for total in range(GOAL):
            plane = table[total, : total + 1]
            np.matmul(faces, table[total + 2 : total + 7, : total + 1].reshape(5, -1), out=plane.reshape(-1))
            plane += from_a_bust[: total + 1]
            np.maximum(plane, after_passing[total], out=plane)
        if abs(table[scores, scores] - starts).max() < PEER_TOLERANCE:
            return table[scores, scores]


def _timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.process_time()
    answer = work()
    return time.process_time() - start, answer


def measure() -> list[tuple[str, float, float]]:
    """The label, our seconds and the peer's, each the best of a few runs taken in turn."""
    ours, peers = [], []
    for _ in range(RUNS):
        seconds, strategy = _timed(solve)
        ours.append(seconds)
        seconds, starts = _timed(value_iteration)
        peers.append(seconds)
    gap = max(abs(strategy.win_chance(*scores) - chance) for scores, chance in np.ndenumerate(starts))
    if gap > ACCURACY:
        raise AssertionError(f"The solver and value iteration differ by {gap:.1e}")
    return [("Solve one-die Pig", min(ours), min(peers))]


if __name__ == "__main__":
    for label, our_seconds, peer_seconds in measure():
        print(
            f"{label}: {our_seconds:.3f} s against {peer_seconds:.3f} s, {peer_seconds / our_seconds:.1f} times faster"
        )
