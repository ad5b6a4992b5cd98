"""Rolling the hits of one turn."""

from dataclasses import dataclass

from bot.tabletop.calculators.sneak.situation import Damage, Situation
from bot.tabletop.calculators.sneak.verdict import judge
from bot.tabletop.rules.rolls import Rng


@dataclass(frozen=True)
class Hit:
    weapon: list[int]
    """The weapon's damage, once for each step of the multiplier."""
    sneak: list[int]
    raystrike: list[int]
    reduction: int

    @property
    def total(self) -> int:
        return max(sum(self.weapon + self.sneak + self.raystrike) - self.reduction, 0)


def roll_hits(situation: Situation, rng: Rng) -> list[Hit]:
    verdict = judge(situation)
    return [
        Hit(
            weapon=_weapon(situation.damage, situation.multiplier if hit == 0 else 1, rng),
            sneak=[rng(6) for _ in range(verdict.sneak.dice_on(hit))],
            raystrike=[rng(6) for _ in range(verdict.raystrike.dice_on(hit))],
            reduction=0 if situation.is_ray else situation.reduction,
        )
        for hit in range(situation.hits)
    ]


def _weapon(damage: Damage | None, times: int, rng: Rng) -> list[int]:
    if damage is None:
        return []
    if not damage.dice:
        return [damage.bonus] * times
    return [max(sum(rng(damage.sides) for _ in range(damage.dice)) + damage.bonus, 1) for _ in range(times)]
