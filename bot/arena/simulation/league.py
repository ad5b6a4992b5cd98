"""Plays fights between computer players under the real rules: one series, or every class against every other."""

import multiprocessing
import signal
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import combinations_with_replacement
from random import Random
from statistics import median
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.arena.computer import hard
from bot.arena.rules.actions import Choose, Join, Move, MoveKind, Ready
from bot.arena.rules.fighter import Entrant, stock_fighter
from bot.arena.rules.game import Duel
from bot.arena.rules.ruleset import Rank, Ruleset
from bot.arena.rules.state import Fight, Terms
from bot.arena.rules.view import FightView
from bot.arena.rulesets.parser import parse

Z_95 = 1.96
Key = TypeVar("Key", bound=Hashable)
BATCH_SIZE = 250
"""Large enough for the computer's forecasts to be reused, and small enough to keep every core busy to the end."""
_parsed = cache(parse)


@dataclass(frozen=True)
class Contender:
    entrant: Entrant
    choose: Callable[[FightView, Random], Move] = hard.choose


@dataclass
class Series:
    """The results of many fights, from the side of the first contender."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    rounds: Counter[int] = field(default_factory=Counter)
    moves: Counter[tuple[str, MoveKind, str]] = field(default_factory=Counter)
    """Those of both contenders, by class, kind, and spell or spec."""

    @property
    def fights(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        """The win rate, with draws counting half."""
        return (self.wins + self.draws / 2) / self.fights

    @property
    def margin(self) -> float:
        """Half the width of Wilson's 95% interval."""
        n, spread = self.fights, self.share * (1 - self.share)
        return float(Z_95 * (spread * n + Z_95**2 / 4) ** 0.5 / (n + Z_95**2))

    def mirrored(self) -> "Series":
        return Series(self.losses, self.draws, self.wins, self.rounds, self.moves)

    def __add__(self, other: "Series") -> "Series":
        results = (self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)
        return Series(*results, self.rounds + other.rounds, self.moves + other.moves)


@dataclass(frozen=True)
class League:
    rules: Ruleset
    rank: Rank
    pairings: dict[tuple[str, str], Series]
    """Each pair of class keys once, mirror matches included."""

    def between(self, one: str, other: str) -> Series:
        """A class is on both sides of its mirror match, so it wins as many of those as it loses."""
        if one == other:
            return self.pairings[one, one] + self.pairings[one, one].mirrored()
        return self.pairings[one, other] if (one, other) in self.pairings else self.pairings[other, one].mirrored()

    def against_field(self, key: str) -> Series:
        others = [other for other in self.rules.classes if other != key] or [key]
        return sum((self.between(key, other) for other in others), Series())

    @property
    def shares(self) -> list[list[float]]:
        return [[self.between(one, other).share for other in self.rules.classes] for one in self.rules.classes]

    @property
    def total(self) -> Series:
        return sum(self.pairings.values(), Series())

    @property
    def median_rounds(self) -> float:
        return median(self.total.rounds.elements())


def play_league(source: str, rules: Ruleset, rank: Rank, fights: int, seed: int) -> League:
    stock = {key: Contender(stock_fighter(rules, key, rank.points)) for key in rules.classes}
    pairs = {(one, other): (stock[one], stock[other]) for one, other in combinations_with_replacement(stock, 2)}
    return League(rules, rank, play_all(source, pairs, fights, seed))


def play_all(
    source: str, pairs: Mapping[Key, tuple[Contender, Contender]], fights: int, seed: int
) -> dict[Key, Series]:
    """Plays each pair's series on all cores. The results depend only on the seed and the keys."""
    results = {key: Series() for key in pairs}
    ignore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)  # The parent process handles it.
    pool = ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn"), initializer=ignore_ctrl_c)
    try:
        batches = {
            pool.submit(_play_batch, source, pair, f"{seed}:{key}", range(fights)[start : start + BATCH_SIZE]): key
            for key, pair in pairs.items()
            for start in range(0, fights, BATCH_SIZE)
        }
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as progress:
            bar = progress.add_task("Fights", total=fights * len(pairs))
            for batch in as_completed(batches):
                results[batches[batch]] += batch.result()
                progress.advance(bar, batch.result().fights)
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def _play_batch(source: str, pair: tuple[Contender, Contender], seed: str, numbers: range) -> Series:
    return play_series(_parsed(source), pair, seed, numbers)


def play_series(rules: Ruleset, contenders: tuple[Contender, Contender], seed: str, numbers: range) -> Series:
    """Each fight's dice follow from the seed and its number, so a series can be split in any way."""
    series = Series()
    for number in numbers:
        fight = _play_fight(Duel(rules), contenders, f"{seed}:{number}", series.moves)
        assert fight.ending
        if fight.ending.sides == (0,):
            series.wins += 1
        elif fight.ending.sides == (1,):
            series.losses += 1
        else:
            series.draws += 1
        series.rounds[fight.round] += 1
    return series


def _play_fight(
    game: Duel, contenders: tuple[Contender, Contender], seed: str, moves: Counter[tuple[str, MoveKind, str]]
) -> Fight:
    dice_rng, move_rng = Random(f"dice:{seed}"), Random(f"moves:{seed}")

    def die(sides: int) -> int:
        return int(dice_rng.random() * sides) + 1

    fight = Fight(Terms(ranked=False))
    for action in (Join(0, contenders[0].entrant), Join(1, contenders[1].entrant), Ready(0), Ready(1)):
        fight, _ = game.apply(fight, action, die)
    while not fight.ending:
        player = game.awaited(fight)[0]
        move = contenders[player].choose(game.view(fight, player), move_rng)
        moves[contenders[player].entrant.stats.class_key, move.kind, move.key] += 1
        fight, _ = game.apply(fight, Choose(player, move), die)
    return fight
