"""Measures the figures of docs/backgammon.md: python -m tests.bench.backgammon"""

import statistics
import time
from random import Random

import psutil

from bot.games.backgammon import bgsage_engine
from bot.games.backgammon.picture import board_picture
from bot.games.backgammon.rules.computer import SimpleEngine, choose
from tests.games.backgammon.tables import at_random, cubeless_simple_engine, played_out

AGAINST_RANDOM, AGAINST_STAND_IN = 2000, 100


def timed(job, seconds):
    def run(table):
        start = time.process_time()
        result = job(table)
        seconds.append(time.process_time() - start)
        return result

    return run


def spread(seconds):
    return f"median {1000 * statistics.median(seconds):.0f} ms, longest {1000 * max(seconds):.0f} ms"


def main():
    rng = Random(1)
    ends = [played_out(seed, cubeless_simple_engine, at_random(rng)) for seed in range(AGAINST_RANDOM)]
    print(f"The stand-in beats random play in {sum(end.seats[0].score > 0 for end in ends)} of {len(ends)} games")
    drawing = []
    for end in ends[:50]:
        timed(board_picture, drawing)(end)
    print(f"A picture: {spread(drawing)}")
    if not bgsage_engine.is_installed():
        return
    thinking = []
    players = (
        timed(lambda table: choose(table, bgsage_engine.BgsageEngine()), thinking),
        lambda table: choose(table, SimpleEngine()),
    )
    ends = [played_out(seed, *players) for seed in range(AGAINST_STAND_IN)]
    lead = statistics.mean(end.seats[0].score - end.seats[1].score for end in ends)
    wins = sum(end.seats[0].score > 0 for end in ends)
    print(f"bgsage beats the stand-in in {wins} of {len(ends)} games, by {lead:.2f} points a game")
    print(f"A choice of bgsage: {spread(thinking)}. Memory: {psutil.Process().memory_info().rss >> 20} MB")


if __name__ == "__main__":
    main()
