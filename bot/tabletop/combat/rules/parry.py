"""A parry, from its declaration to the damage that gets through."""

from enum import Enum, auto
from typing import NamedTuple

from bot.tabletop.rules.options import OnOne, OnTwenty, Parrying, TableOptions
from bot.tabletop.rules.rolls import D20, Amount, Rng, amount, d20

USUAL_SPEED = 5
"""For a weapon that has no speed factor."""
WEAPON_SAVE = 10


class Blow(NamedTuple):
    """A hit whose damage is not yet rolled."""

    total: int
    damage: str
    speed: int | None = None


class Guard(NamedTuple):
    attack_bonus: int
    damage: str
    fortitude: int


class Upshot(Enum):
    RIPOSTE = auto()
    ATTACKER_DISARMED = auto()
    FREE_ATTACK = auto()
    DISARMED = auto()
    SUNDERED = auto()


class Parry(NamedTuple):
    roll: D20
    needed: int
    damage: Amount
    block: Amount | None
    """Rolled only after a success that is no natural 20."""
    through: int
    weapon_save: D20 | None
    upshot: Upshot | None

    @property
    def succeeded(self) -> bool:
        return self.roll.face == 20 or self.block is not None


_ON_TWENTY = {OnTwenty.RIPOSTE: Upshot.RIPOSTE, OnTwenty.DISARM: Upshot.ATTACKER_DISARMED}
_ON_ONE = {OnOne.FREE_ATTACK: Upshot.FREE_ATTACK, OnOne.DROP: Upshot.DISARMED, OnOne.BREAK: Upshot.SUNDERED}


def needed_against(blow: Blow, options: TableOptions) -> int:
    """The least total that parries."""
    if options.parrying is Parrying.SPEED:
        return 20 - (USUAL_SPEED if blow.speed is None else blow.speed)
    return blow.total + 1


def parry(blow: Blow, guard: Guard, options: TableOptions, rng: Rng) -> Parry:
    """The dice go: the parry, the block, the damage, the weapon's save."""
    rolled, needed = d20(guard.attack_bonus, rng), needed_against(blow, options)
    block = amount(guard.damage, rng) if 1 < rolled.face < 20 and rolled.total >= needed else None
    damage = amount(blow.damage, rng)
    if rolled.face == 20:
        return Parry(rolled, needed, damage, None, 0, None, _ON_TWENTY.get(options.on_twenty))
    if block is None:
        upshot = _ON_ONE.get(options.on_one) if rolled.face == 1 else None
        return Parry(rolled, needed, damage, None, damage.total, None, upshot)
    save = d20(guard.fortitude, rng) if block.is_highest and damage.total > block.total else None
    upshot = Upshot.DISARMED if damage.total > 2 * block.total else None
    if save and save.total < WEAPON_SAVE:
        upshot = Upshot.SUNDERED
    return Parry(rolled, needed, damage, block, max(damage.total - block.total, 0), save, upshot)
