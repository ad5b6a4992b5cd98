"""What modifiers do to a pool whose dice are not yet known.

A *hand* is a few groups of like, independent dice. A modifier turns one into several, each with its chance: after `!`,
for one, the dice that exploded are a group of their own, and there is a hand for each number of them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, count, product
from math import comb, factorial, gcd, prod
from typing import NamedTuple, TypeAlias

from bot.dice.counting.budget import STEP, Budget, TooCostly
from bot.dice.counting.ways import FRACTION_PRICE, Ways
from bot.dice.pool import Member, sift
from bot.dice.syntax import ByFace, ByRank, Clamp, Count, Drop, Explode, Explosion, Keep, Modifier, Reroll, Value

SPENT, LIVE = 0, 1


class Face(NamedTuple):
    value: Value
    fuse: int = SPENT
    """What a later explosion needs to know: `SPENT` if there is none for this die, or the face as rolled, from 1."""


MatchType: TypeAlias = frozenset[tuple[Face, int]]
"""A die: its faces with their weights, in lowest terms, so that like dice are equal."""
Hand: TypeAlias = frozenset[tuple[MatchType, int]]
Groups: TypeAlias = list[tuple[MatchType, int]]
Cases: TypeAlias = Iterable[tuple[Fraction, Groups]]

SURE = Fraction(1)


def kind_of(faces: Iterable[tuple[Face, int]]) -> MatchType:
    weights: dict[Face, int] = {}
    for face, weight in faces:
        weights[face] = weights.get(face, 0) + weight
    common = gcd(*weights.values())
    return frozenset([(face, weight // common) for face, weight in weights.items()])


def hand_of(groups: Iterable[tuple[MatchType, int]]) -> Hand:
    numbers: dict[MatchType, int] = {}
    for kind, number in groups:
        if number:
            numbers[kind] = numbers.get(kind, 0) + number
    return frozenset(numbers.items())


def ways_of(kind: MatchType) -> Ways:
    """For a kind that has no explosion ahead of it."""
    return Ways({face.value: weight for face, weight in kind}, _weight(kind))


def ranks(modifier: Modifier) -> bool:
    """Whether it goes by the dice's places."""
    if isinstance(modifier, Keep):
        return any(isinstance(selector, ByRank) for selector in modifier.selectors)
    return isinstance(modifier, Drop) and isinstance(modifier.selector, ByRank)


def passes(modifier: Keep | Drop, value: Value) -> bool:
    """For one that goes by face alone."""
    sift([member := Member(value, ())], modifier)
    return member.kept


def fresh_die(values: range, ahead: Sequence[Modifier]) -> MatchType:
    tidy = _forgetting(ahead)
    return frozenset([(tidy(Face(value, rolled)), 1) for rolled, value in enumerate(values, 1)])


def _forgetting(ahead: Sequence[Modifier]) -> Callable[[Face], Face]:
    """Drops from a face what no modifier ahead will ask for, so that more dice count as alike."""
    styles = {modifier.style for modifier in ahead if isinstance(modifier, Explode)}
    if Explosion.PENETRATING in styles:
        return lambda face: face
    most = LIVE if styles else SPENT
    return lambda face: Face(face.value, most) if face.fuse > most else face


def _weight(faces: Iterable[tuple[Face, int]]) -> int:
    return sum([weight for _, weight in faces])


class Dealer:
    """Applies one modifier to hands."""

    def __init__(
        self, values: range, behind: Sequence[Modifier], ahead: Sequence[Modifier], allowance: Fraction, budget: Budget
    ) -> None:
        """`values` are a new die's. `allowance` is the chance that may be cut from a hand."""
        self._values = values
        self._fresh = [Face(value, rolled) for rolled, value in enumerate(values, 1)]
        self._tidy = _forgetting(ahead)
        self._explodes_again = any(isinstance(modifier, Explode) for modifier in ahead)
        self._was_rerolled = any(isinstance(modifier, Reroll) for modifier in behind)
        self._allowance = allowance
        self._budget = budget

    def deal(self, hands: dict[Hand, Fraction], modifier: Modifier) -> dict[Hand, Fraction]:
        dealt: defaultdict[Hand, Fraction] = defaultdict(Fraction)
        for hand, chance in hands.items():
            self._budget.spend((len(self._fresh) + 3) * (len(hand) + 1) * 30 * STEP)
            for share, groups in self._cases(hand, modifier):
                self._budget.spend(4 * FRACTION_PRICE + share.denominator.bit_length() * 20)
                dealt[hand_of(groups)] += chance * share
        return dealt

    def _cases(self, hand: Hand, modifier: Modifier) -> Cases:
        self._budget.spend(sum(len(kind) for kind, _ in hand) * 30 * STEP)
        match modifier:
            case Count():
                return [(SURE, list(hand))]
            case Clamp(bound, is_minimum):
                clamp = max if is_minimum else min
                clamped = [
                    ([(Face(clamp(face.value, bound), face.fuse), w) for face, w in kind], n) for kind, n in hand
                ]
                return [(SURE, [(kind_of(faces), number) for faces, number in clamped])]
            case Reroll():
                return [(SURE, [(self._rerolled(kind, modifier), number) for kind, number in hand])]
            case Explode():
                return self._exploded(hand, modifier)
            case _ if ranks(modifier):
                return self._sifted(hand, modifier)
            case _:
                return (
                    (chance, hit) for chance, hit, _ in self._splits(hand, lambda face: passes(modifier, face.value))
                )

    def _kind(self, faces: Iterable[tuple[Face, int]]) -> MatchType:
        return kind_of([(self._tidy(face), weight) for face, weight in faces])

    def _rerolled(self, kind: MatchType, reroll: Reroll) -> MatchType:
        def matches(face: Face) -> bool:
            return any(selector.matches(face.value) for selector in reroll.selectors)

        new = [face for face in self._fresh if reroll.once or not matches(face)]
        thrown = _weight([each for each in kind if matches(each[0])])
        stay = [(face, weight * len(new)) for face, weight in kind if not matches(face)]
        return self._kind(stay + [(face, thrown) for face in new if thrown])

    def _splits(
        self, hand: Hand, matches: Callable[[Face], bool], mark: Callable[[Face], Face] = lambda face: face
    ) -> Iterator[tuple[Fraction, Groups, Groups]]:
        """Each number of dice that can match in each group: its chance, those dice once marked, and the others."""
        choices = []
        for kind, number in hand:
            hit = [(mark(face), weight) for face, weight in kind if matches(face)]
            miss = [(face, weight) for face, weight in kind if not matches(face)]
            chance, hit_kind, miss_kind = Fraction(_weight(hit), _weight(kind)), self._kind(hit), self._kind(miss)
            self._budget.spend(number * (4 * FRACTION_PRICE + (number * chance.denominator.bit_length()) ** 2 / 50))
            choices.append(
                [
                    (comb(number, n) * chance**n * (1 - chance) ** (number - n), (hit_kind, n), (miss_kind, number - n))
                    for n in range(0 if miss else number, number + 1 if hit else 1)
                ]
            )
        for choice in product(*choices):
            self._budget.spend(len(choice) * FRACTION_PRICE)
            yield (
                prod((each[0] for each in choice), start=SURE),
                [each[1] for each in choice],
                [each[2] for each in choice],
            )

    def _exploded(self, hand: Hand, explode: Explode) -> Cases:
        style, selector = explode.style, explode.selector or ByFace("==", self._values[-1])
        penetrates = style is Explosion.PENETRATING

        def goes_off(face: Face) -> bool:
            return face.fuse != SPENT and selector.matches(self._values[face.fuse - 1] if penetrates else face.value)

        def spend(face: Face) -> Face:
            return Face(face.value)

        if style is Explosion.COMPOUNDING:
            yield self._compounded(hand, goes_off)
            return
        extra = [(goes_off(face), Face(face.value - penetrates, face.fuse)) for face in self._fresh]
        any_extra = self._kind([(face, 1) for _, face in extra])
        if style is Explosion.ONE_DIE:
            yield from self._one_exploded(hand, goes_off, any_extra)
            return
        going_on = kind_of([(spend(face), 1) for again, face in extra if again])
        ending = self._kind([(face, 1) for again, face in extra if not again])
        for chance, hit, miss in self._splits(hand, goes_off, spend):
            chains = sum(number for _, number in hit)
            if style is Explosion.ONCE:
                yield chance, [*hit, *miss, (any_extra, chains)]
                continue
            for share, longer in self._lengthenings(chains, Fraction(len(going_on), len(extra))):
                yield chance * share, [*hit, *miss, (ending, chains), (going_on, longer)]

    def _lengthenings(self, chains: int, again: Fraction) -> Iterator[tuple[Fraction, int]]:
        """How many of the extra dice explode in their turn, until all the chains have ended."""
        left, chance = SURE, (1 - again) ** chains
        for longer in count():
            yield chance, longer
            left -= chance
            if left <= self._allowance:
                return
            chance *= again * (chains + longer) / (longer + 1)

    def _one_exploded(self, hand: Hand, goes_off: Callable[[Face], bool], extra: MatchType) -> Cases:
        for chance, hit, miss in self._splits(hand, goes_off):
            hit = list(hand_of(hit))
            if not hit:
                yield chance, miss
                continue
            (kind, number), *others = hit
            # A rerolled die goes to the back, so the first of a group is then not like the rest.
            differ = others or (self._was_rerolled and number > 1 and len(kind) > 1)
            if differ and self._explodes_again:
                raise TooCostly  # It matters which die came first, and a hand has no order.
            first = kind_of([(Face(face.value), weight) for face, weight in kind])
            yield chance, [(first, 1), (kind, number - 1), *others, *miss, (extra, 1)]

    def _compounded(self, hand: Hand, goes_off: Callable[[Face], bool]) -> tuple[Fraction, Groups]:
        going_on = [face.value for face in self._fresh if goes_off(face)]
        ending = [face.value for face in self._fresh if not goes_off(face)]
        sides, allowance = len(self._fresh), self._allowance / (sum(number for _, number in hand) or 1)
        # A chain that ends at some depth has the weight of all the ways in which deeper dice could have fallen.
        depth = 1
        while len(going_on) ** depth * allowance.denominator > sides**depth * allowance.numerator:
            self._budget.spend(depth * depth * STEP // 10)
            depth += 1
        added: Counter[Value] = Counter()
        running: dict[Value, int] = {0: 1}
        for deeper in range(depth - 1, -1, -1):
            self._budget.spend(len(running) * sides * (3 * STEP + depth))
            further: Counter[Value] = Counter()
            for total, ways in running.items():
                added.update(dict.fromkeys([total + value for value in ending], ways * sides**deeper))
                further.update(dict.fromkeys([total + value for value in going_on], ways))
            running = further
        whole, uncut, groups = sides**depth, SURE, []
        for kind, number in hand:
            hit = [(face, weight) for face, weight in kind if goes_off(face)]
            self._budget.spend(len(hit) * len(added) * (15 * STEP + depth))
            faces = [(face, weight * whole) for face, weight in kind if not goes_off(face)]
            faces += [(Face(face.value + more), weight * ways) for face, weight in hit for more, ways in added.items()]
            uncut *= Fraction(_weight(faces), _weight(kind) * whole) ** number
            groups.append((self._kind(faces), number))
        return uncut, groups

    def _sifted(self, hand: Hand, modifier: Keep | Drop) -> Cases:
        """What is kept by place is no longer independent, so every fall of the dice becomes a hand of its own."""
        dice = sum(number for _, number in hand)
        falls = prod(comb(len(kind) + number - 1, number) for kind, number in hand)
        self._budget.spend(min(falls, 10**12) * (dice + 5) * 15 * STEP)
        out_of = prod(_weight(kind) ** number for kind, number in hand)
        kept: Counter[tuple[Face, ...]] = Counter()
        for fall in product(*(_falls(kind, number) for kind, number in hand)):
            faces = sorted([face for shown, _ in fall for face in shown])
            members = [Member(face.value, ()) for face in faces]
            sift(members, modifier)
            stay = tuple([face for face, member in zip(faces, members, strict=True) if member.kept])
            gone = {face for face, member in zip(faces, members, strict=True) if not member.kept}
            if self._explodes_again and any(
                one.value == other.value and one != other for one in stay for other in gone
            ):
                raise TooCostly  # It matters which of two equal dice came first, and a hand has no order.
            kept[stay] += prod(weight for _, weight in fall)
        return ((Fraction(ways, out_of), [(frozenset([(face, 1)]), 1) for face in stay]) for stay, ways in kept.items())


def _falls(kind: MatchType, number: int) -> list[tuple[tuple[Face, ...], int]]:
    """Each set of faces that so many dice can show, with its weight."""
    weights = dict(kind)
    return [
        (
            shown,
            factorial(number) // prod(map(factorial, Counter(shown).values())) * prod(map(weights.__getitem__, shown)),
        )
        for shown in combinations_with_replacement(weights, number)
    ]
