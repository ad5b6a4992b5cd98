"""Plays many series at once, on all cores."""

import multiprocessing
import signal
from collections.abc import Hashable, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from functools import cache
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.arena.rules.ruleset import parse
from bot.arena.simulation.series import Contender, Series, play_series

Key = TypeVar("Key", bound=Hashable)

BATCH = 250
"""Large enough for the computer's forecasts to be reused, and small enough to keep every core busy to the end."""

_parsed = cache(parse)


def play_all(
    source: str, pairs: Mapping[Key, tuple[Contender, Contender]], fights: int, seed: int
) -> dict[Key, Series]:
    """The results follow from the seed and the keys, however many cores there are."""
    results = {key: Series() for key in pairs}
    pool = ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn"), initializer=_leave_ctrl_c_to_parent)
    try:
        batches = {
            pool.submit(_play, source, pair, f"{seed}:{key}", range(fights)[start : start + BATCH]): key
            for key, pair in pairs.items()
            for start in range(0, fights, BATCH)
        }
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as progress:
            bar = progress.add_task("Fights", total=fights * len(pairs))
            for batch in as_completed(batches):
                results[batches[batch]] += batch.result()
                progress.advance(bar, batch.result().fights)
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _play(source: str, pair: tuple[Contender, Contender], seed: str, numbers: range) -> Series:
    return play_series(_parsed(source), pair, seed, numbers)
