"""The rules that a DM chooses for a table."""

from dataclasses import dataclass
from enum import StrEnum


class Order(StrEnum):
    INITIATIVE = "initiative"
    DECLARED = "declared"
    """Tirae's: all declare, and then the round resolves."""


class Parrying(StrEnum):
    OFF = "off"
    CONTEST = "contest"
    """Beat the attacker's total."""
    SPEED = "speed"
    """Reach 20 less the speed factor of the attacker's weapon."""


class OnTwenty(StrEnum):
    """What a parry's natural 20 does, besides blocking all."""

    NOTHING = "nothing"
    RIPOSTE = "riposte"
    DISARM = "disarm"


class OnOne(StrEnum):
    """What a parry's natural 1 does, besides blocking nothing."""

    NOTHING = "nothing"
    FREE_ATTACK = "free_attack"
    DROP = "drop"
    BREAK = "break"


class GoldScore(StrEnum):
    """What the modifier of a 3d6 gold score does to starting equipment."""

    OFF = "off"
    EACH_DIE = "each_die"
    NUMBER_OF_DICE = "number_of_dice"


@dataclass(frozen=True)
class TableOptions:
    """Stored as JSON, so a new field needs a default."""

    order: Order = Order.INITIATIVE
    hide_monsters: bool = True
    """Players see how a monster looks, but not its hit points, defense or bonuses."""
    parrying: Parrying = Parrying.OFF
    on_twenty: OnTwenty = OnTwenty.NOTHING
    on_one: OnOne = OnOne.NOTHING
    intelligence_on_spell_dice: bool = False
    add_equipment_dice: bool = False
    gold_score: GoldScore = GoldScore.OFF
