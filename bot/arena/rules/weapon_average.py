"""One number by which to compare weapons."""

from functools import lru_cache

from bot.arena.rules.attacks import succeeds
from bot.arena.rules.fighter import Stats
from bot.arena.rules.ruleset import FULL_MIGHT, Dice, Weapon


def average_damage(stats: Stats, weapon: Weapon) -> float:
    """Of one round's attack by this fighter, counting misses, crits and might, with no status on either side."""
    hits = [face for face in range(1, 21) if succeeds(face, stats.to_hit + weapon.to_hit)]
    factors = [stats.crit_factor if face >= stats.crit_from else 1 for face in hits]
    one_swing = sum(_average_hit(weapon.damage, factor * stats.might) for factor in factors) / 20
    no_other_fumbles = (19 / 20) ** (weapon.attacks - 1)
    return weapon.attacks * one_swing * no_other_fumbles


@lru_cache(maxsize=1024)
def _average_hit(dice: Dice, percent: int) -> float:
    """Each total is rounded down by itself, which costs small dice more than their mean would show."""
    ways = [1]
    for _ in range(dice.number):
        ways = [sum(ways[max(total - dice.sides, 0) : total]) for total in range(len(ways) + dice.sides)]
    return sum(count * ((total + dice.bonus) * percent // FULL_MIGHT) for total, count in enumerate(ways)) / sum(ways)
