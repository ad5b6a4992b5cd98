"""How long it takes to parse, roll and format, beside the d20 package."""

import itertools
import statistics
import time
from collections.abc import Callable

import d20

import bot.dice

EXPRESSIONS = ("1d20+5", "4d6kh3", "8d6e6", "100d6", "(2d20kh1+7)*2")
ROUNDS = 60
ROLLS_PER_ROUND = 100

_serial_numbers = itertools.count()


def measure() -> list[tuple[str, float, float]]:
    """For each expression, our seconds per roll and the peer's. The two take turns, and the best round counts."""
    figures = []
    for expression in EXPRESSIONS:
        rounds = [(_seconds(_ours, expression), _seconds(_peer, expression)) for _ in range(ROUNDS)]
        ours, peer = map(min, zip(*rounds, strict=True))
        figures.append((expression, ours, peer))
    return figures


def _ours(text: str) -> str:
    return str(bot.dice.roll(text)[0])


def _peer(text: str) -> str:
    return str(d20.roll(text, allow_comments=True))


def _seconds(roll: Callable[[str], str], expression: str) -> float:
    # No text comes twice, so no cache can answer.
    texts = [f"{expression} goblin number {next(_serial_numbers)}" for _ in range(ROLLS_PER_ROUND)]
    start = time.process_time()
    for text in texts:
        roll(text)
    return (time.process_time() - start) / len(texts)


if __name__ == "__main__":
    measured = measure()
    for label, our_time, peer_time in measured:
        print(f"{label:15} {our_time * 1e6:7.1f} µs {peer_time * 1e6:7.1f} µs {peer_time / our_time:5.2f}×")
    print(f"Geometric mean {statistics.geometric_mean(peer / ours for _, ours, peer in measured):.2f}×")
