"""One contender against another, fight after fight, under the very rules that members play by."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from bot.arena.computer import hard
from bot.arena.rules.actions import Choose, Entrant, Join, Move, MoveKind, Ready
from bot.arena.rules.duel import Duel
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Fight, Terms
from bot.arena.rules.view import FightView

Z_95 = 1.96


@dataclass(frozen=True)
class Contender:
    entrant: Entrant
    choose: Callable[[FightView, Random], Move] = hard.choose


@dataclass
class Series:
    """From the side of the first contender."""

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


def play_series(rules: Ruleset, contenders: tuple[Contender, Contender], seed: str, numbers: range) -> Series:
    """Each fight's dice follow from the seed and its number, so a series can be split in any way."""
    series = Series()
    for number in numbers:
        fight = _play(Duel(rules), contenders, f"{seed}:{number}", series.moves)
        assert fight.ending
        series.wins += fight.ending.sides == (0,)
        series.losses += fight.ending.sides == (1,)
        series.draws += len(fight.ending.sides) != 1
        series.rounds[fight.round] += 1
    return series


def _play(
    game: Duel, contenders: tuple[Contender, Contender], seed: str, moves: Counter[tuple[str, MoveKind, str]]
) -> Fight:
    chance, whim = Random(f"dice:{seed}").random, Random(f"moves:{seed}")

    def die(sides: int) -> int:
        return int(chance() * sides) + 1

    fight = Fight(Terms(ranked=False))
    for action in (Join(0, contenders[0].entrant), Join(1, contenders[1].entrant), Ready(0), Ready(1)):
        fight, _ = game.apply(fight, action, die)
    while not fight.ending:
        player = game.awaited(fight)[0]
        move = contenders[player].choose(game.view(fight, player), whim)
        moves[contenders[player].entrant.stats.class_key, move.kind, move.key] += 1
        fight, _ = game.apply(fight, Choose(player, move), die)
    return fight
