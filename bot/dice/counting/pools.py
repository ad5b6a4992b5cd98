"""The worth of a pool of dice, or of a set, after its modifiers."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from math import prod

from bot.dice.counting.budget import STEP, Budget
from bot.dice.counting.hands import SURE, Dealer, Face, Hand, fresh_die, hand_of, kind_of, passes, ranks, ways_of
from bot.dice.counting.ranked import ranked_sum
from bot.dice.counting.sums import added, repeated, row_repeated
from bot.dice.counting.ways import Ways, certain, mapped, mixed
from bot.dice.pool import Member, sift, tally
from bot.dice.syntax import ByFace, Clamp, Count, Drop, Explode, Explosion, Keep, Modifier, Reroll, Value

NO_CUT = Fraction(0)


def dice_worth(
    number: int, values: range, modifiers: tuple[Modifier, ...], allowance: Fraction, budget: Budget
) -> Ways:
    """`allowance` is the chance that may be cut."""
    budget.hold(len(values), 0)
    if not modifiers and (plain := row_repeated([1] * len(values), values[0], len(values), number, budget, NO_CUT)):
        return plain
    if number > 1 and not any(map(_looks_at_other_dice, modifiers)):
        return repeated(
            dice_worth(1, values, modifiers, allowance / (2 * number), budget), number, budget, allowance / 2
        )
    budget.spend(len(values) * 15 * STEP)
    if _ending(modifiers) == 0:
        return _hand_worth([(Ways(dict.fromkeys(values, 1), len(values)), number)], modifiers, modifiers, budget)
    if isinstance(last := modifiers[-1], Explode) and last.style is Explosion.REPEATING and not _counts(modifiers):
        # In a plain sum it is the same, and it makes one hand instead of one for each length of the chains.
        modifiers = (*modifiers[:-1], Explode(Explosion.COMPOUNDING, last.selector, last.at))
    budget.spend(len(values) * 60 * STEP)
    hand = hand_of([(fresh_die(values, modifiers), number)])
    return _worth({hand: SURE}, values, modifiers, allowance, budget)


def set_worth(members: Sequence[Ways], modifiers: tuple[Modifier, ...], budget: Budget) -> Ways:
    budget.spend(sum(len(member.weights) * (15 * STEP + member.bits) for member in members))
    kinds = [kind_of((Face(value), weight) for value, weight in member.weights.items()) for member in members]
    uncut = prod((Fraction(sum(member.weights.values()), member.out_of) for member in members), start=SURE)
    return _worth({hand_of((kind, 1) for kind in kinds): uncut}, range(0), modifiers, NO_CUT, budget)


def _looks_at_other_dice(modifier: Modifier) -> bool:
    return ranks(modifier) or (isinstance(modifier, Explode) and modifier.style is Explosion.ONE_DIE)


def _counts(modifiers: tuple[Modifier, ...]) -> tuple[Count, ...]:
    return tuple([modifier for modifier in modifiers if isinstance(modifier, Count)])


def _ending(modifiers: tuple[Modifier, ...]) -> int:
    """Where the modifiers begin that come down to fixed places, and a worth for each value."""
    ranked_later = False
    for place in range(len(modifiers), 0, -1):
        modifier = modifiers[place - 1]
        ranked_later |= ranks(modifier)
        selectors = (
            modifier.selectors
            if isinstance(modifier, Keep)
            else (modifier.selector,)
            if isinstance(modifier, Drop)
            else ()
        )
        by_face = any(isinstance(selector, ByFace) for selector in selectors)
        if isinstance(modifier, Reroll | Explode) or (by_face and ranked_later):
            return place
    return 0


def _worth(
    hands: dict[Hand, Fraction], values: range, modifiers: tuple[Modifier, ...], allowance: Fraction, budget: Budget
) -> Ways:
    ending = _ending(modifiers)
    explosions = sum(isinstance(modifier, Explode) for modifier in modifiers) or 1
    for place, modifier in enumerate(modifiers[:ending]):
        dealer = Dealer(values, modifiers[:place], modifiers[place + 1 :], allowance / explosions, budget)
        hands = dealer.deal(hands, modifier)
    worth = partial(_hand_worth, ending=modifiers[ending:], modifiers=modifiers, budget=budget)
    return mixed(((chance, worth([(ways_of(kind), n) for kind, n in hand])) for hand, chance in hands.items()), budget)


def _hand_worth(
    groups: list[tuple[Ways, int]], ending: tuple[Modifier, ...], modifiers: tuple[Modifier, ...], budget: Budget
) -> Ways:
    worth_of = _scoring(ending, modifiers)
    budget.spend(sum(100 + len(die.weights) * (3 + 15 * len(ending)) for die, _ in groups) * STEP)
    if by_place := [modifier for modifier in ending if isinstance(modifier, Keep | Drop) and ranks(modifier)]:
        # The roller's own code says which places are kept.
        places = [Member(place, ()) for place in range(sum(number for _, number in groups))]
        budget.spend(len(places) * (len(by_place) + 1) * 5 * STEP)
        for modifier in by_place:
            sift(places, modifier)
        return ranked_sum(groups, [place.kept for place in places], worth_of, budget)
    sums = [repeated(mapped(die, worth_of, budget), number, budget, NO_CUT) for die, number in groups]
    return reduce(partial(added, budget=budget), sums or [certain(0)])


def _scoring(ending: tuple[Modifier, ...], modifiers: tuple[Modifier, ...]) -> Callable[[Value], Value]:
    """What a die adds to the total if its place is kept. Counts come last, wherever they are written."""
    by_face = [modifier for modifier in ending if isinstance(modifier, Clamp | Keep | Drop) and not ranks(modifier)]
    counts = _counts(modifiers)

    def worth_of(value: Value) -> Value:
        for modifier in by_face:
            if isinstance(modifier, Clamp):
                value = (max if modifier.is_minimum else min)(value, modifier.bound)
            elif not passes(modifier, value):
                return 0
        return tally([Member(value, ())], counts) if counts else value

    return worth_of
