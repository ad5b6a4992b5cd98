"""A tournament's pairings and standings. Fighters are named by seed, counted from 0."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

MAX_DRAWS = 3
POINTS_FOR_A_WIN, POINTS_FOR_A_DRAW = 2, 1


class Format(StrEnum):
    ELIMINATION = "elimination"
    ROUND_ROBIN = "round_robin"


MIN_ENTRIES = 3
MAX_ENTRIES = {Format.ELIMINATION: 64, Format.ROUND_ROBIN: 8}


class Verdict(StrEnum):
    FOUGHT = "fought"
    DRAW = "draw"
    BYE = "bye"
    WALKOVER = "walkover"
    BY_SEED = "by_seed"
    """The better seed wins after `MAX_DRAWS` draws, so that two fighters cannot hold up the rest."""
    NOBODY = "nobody"


@dataclass
class Tie:
    """One pairing in the bracket, as in a cup tie. It does not mean a drawn fight."""

    round: int
    sides: list[int | None]
    verdict: Verdict | None = None
    winner: int | None = None
    draws: int = 0

    @property
    def seeds(self) -> list[int]:
        return [seed for seed in self.sides if seed is not None]


@dataclass
class Bracket:
    format: Format
    size: int
    ties: list[Tie]
    """Round by round. In an elimination, each two feed one of the next round."""
    gone: list[int] = field(default_factory=list)
    """The seeds that have left, and lose all their remaining ties."""

    @classmethod
    def create(cls, format_: Format, size: int) -> Self:
        ties = _elimination_ties(size) if format_ is Format.ELIMINATION else _round_robin_ties(size)
        bracket = cls(format_, size, ties)
        bracket._carry_forward()
        return bracket

    @property
    def rounds(self) -> list[list[Tie]]:
        return [[tie for tie in self.ties if tie.round == number] for number in range(self.ties[-1].round + 1)]

    @property
    def is_over(self) -> bool:
        return all(tie.verdict for tie in self.ties)

    def playable(self) -> list[int]:
        """The positions in `ties` of those that have both fighters and no verdict."""
        return [place for place, tie in enumerate(self.ties) if not tie.verdict and len(tie.seeds) == 2]

    def is_in(self, seed: int) -> bool:
        return seed not in self.gone and any(seed in tie.sides and not tie.verdict for tie in self.ties)

    def win(self, tie: Tie, winner: int) -> None:
        tie.verdict, tie.winner = Verdict.FOUGHT, winner
        self._carry_forward()

    def draw(self, tie: Tie) -> None:
        """An elimination tie stays playable."""
        tie.draws += 1
        if self.format is Format.ROUND_ROBIN:
            tie.verdict = Verdict.DRAW
        elif tie.draws == MAX_DRAWS:
            tie.verdict, tie.winner = Verdict.BY_SEED, min(tie.seeds)
        self._carry_forward()

    def walk_over(self, tie: Tie, present: list[int]) -> None:
        """`present` is the one who came, or nobody."""
        tie.verdict = Verdict.WALKOVER if present else Verdict.NOBODY
        tie.winner = present[0] if present else None
        self._carry_forward()

    def give_up(self, seed: int) -> None:
        self.gone.append(seed)
        self._carry_forward()

    def points(self, among: set[int] | None = None) -> Counter[int]:
        points: Counter[int] = Counter()
        for tie in self.ties:
            if among is None or among >= set(tie.seeds):
                if tie.winner is not None:
                    points[tie.winner] += POINTS_FOR_A_WIN
                elif tie.verdict is Verdict.DRAW:
                    points.update(dict.fromkeys(tie.seeds, POINTS_FOR_A_DRAW))
        return points

    def table(self) -> list[int]:
        """A round robin's order: by points, then by the ties among those who are level, then by seed."""
        points, seeds = self.points(), range(self.size)

        def among_equals(seed: int) -> int:
            return self.points({other for other in seeds if points[other] == points[seed]})[seed]

        return sorted(seeds, key=lambda seed: (-points[seed], -among_equals(seed)))

    def podium(self) -> list[int]:
        """The winner and the runner-up, as far as there are any. One who left or did not come gets no place."""
        if self.format is Format.ROUND_ROBIN:
            return [seed for seed in self.table() if self.points()[seed] and seed not in self.gone][:2]
        final = self.ties[-1]
        if final.winner is None:
            return []
        beaten = [seed for seed in final.seeds if seed != final.winner and final.verdict is not Verdict.WALKOVER]
        return [final.winner, *beaten]

    def has_won_a_fight(self, seed: int) -> bool:
        return any(tie.winner == seed and tie.verdict is Verdict.FOUGHT for tie in self.ties)

    def _carry_forward(self) -> None:
        """Move winners on, and decide every tie that needs no fight."""
        earlier: list[Tie] = []
        for ties in self.rounds:
            for place, tie in enumerate(ties):
                feeders = earlier[2 * place : 2 * place + 2] if self.format is Format.ELIMINATION else []
                if feeders:
                    tie.sides = [feeder.winner for feeder in feeders]
                present = [seed for seed in tie.seeds if seed not in self.gone]
                if tie.verdict or len(present) == 2 or not all(feeder.verdict for feeder in feeders):
                    continue
                is_bye = tie.round == 0 and len(tie.seeds) == 1
                if present:
                    tie.verdict, tie.winner = Verdict.BYE if is_bye else Verdict.WALKOVER, present[0]
                else:
                    tie.verdict = Verdict.NOBODY
            earlier = ties


def _elimination_ties(size: int) -> list[Tie]:
    """The best seeds get the byes, and meet as late as they can."""
    order = [0]
    while len(order) < size:
        order = [seed for better in order for seed in (better, 2 * len(order) - 1 - better)]
    lines = [seed if seed < size else None for seed in order]
    ties = [Tie(0, lines[at : at + 2]) for at in range(0, len(lines), 2)]
    number, count = 1, len(ties) // 2
    while count:
        ties += [Tie(number, [None, None]) for _ in range(count)]
        number, count = number + 1, count // 2
    return ties


def _round_robin_ties(size: int) -> list[Tie]:
    """The circle method: one stays put while the rest rotate, and with an odd number one sits out."""
    circle, ties = list(range(size + size % 2)), []
    for number in range(len(circle) - 1):
        pairs = (sorted((circle[at], circle[-1 - at])) for at in range(len(circle) // 2))
        ties += [Tie(number, [one, other]) for one, other in pairs if other < size]
        circle = [circle[0], circle[-1], *circle[1:-1]]
    return ties
