"""What can happen in a fight.

An event holds hidden numbers too, so members see it only through `narration`. A fight's latest events are stored as
JSON: keep each `type`, and give a new field a default.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Discriminator

from bot.tabletop.combat.rules.combatant import Affinity, Combatant, Declaration
from bot.tabletop.rules.rolls import D20, Amount


@dataclass(frozen=True)
class Who:
    """A combatant as it was then. It may have been renamed or removed since."""

    name: str
    is_monster: bool

    @classmethod
    def of(cls, combatant: Combatant) -> Self:
        return cls(combatant.name, combatant.is_monster)

    @classmethod
    def each(cls, combatants: list[Combatant]) -> tuple[Self, ...]:
        return tuple(map(cls.of, combatants))


@dataclass(frozen=True)
class Save:
    name: str
    roll: D20
    difficulty: int

    @property
    def succeeded(self) -> bool:
        return self.roll.total >= self.difficulty


@dataclass(frozen=True)
class Damage:
    roll: Amount
    taken: int
    """What is left of the roll after any save, block and resistance."""
    damage_type: str
    affinity: Affinity


@dataclass(frozen=True)
class Blow:
    """Who hit whom with what, for the events that answer a waiting hit."""

    attacker: Who
    target: Who
    weapon: str
    damage_dice: str


class Status(StrEnum):
    FELL = "fell"
    KILLED_OUTRIGHT = "killed_outright"
    DIED = "died"
    BLED_TO_DEATH = "bled_to_death"
    DYING = "dying"
    UNCONSCIOUS = "unconscious"
    STABLE = "stable"
    UP = "up"


class Hindrance(StrEnum):
    """Why a combatant cannot attack."""

    DOWN = "down"
    ATTACK_SPENT = "attack_spent"
    NO_WEAPON = "no_weapon"


class ParryCost(StrEnum):
    ATTACK = "attack"
    INITIATIVE = "initiative"
    LATER_ATTACK = "later_attack"


@dataclass(frozen=True)
class Joined:
    who: tuple[Who, ...]
    kind: str
    initiative: D20 | None
    type: Literal["joined"] = "joined"


@dataclass(frozen=True)
class Left:
    who: tuple[Who, ...]
    type: Literal["left"] = "left"


@dataclass(frozen=True)
class InitiativeSet:
    who: tuple[Who, ...]
    total: int
    type: Literal["initiative_set"] = "initiative_set"


@dataclass(frozen=True)
class Acted:
    """A declared spell or quick action, which the DM resolves."""

    who: Who
    declaration: Declaration
    type: Literal["acted"] = "acted"


@dataclass(frozen=True)
class AttackSkipped:
    who: Who
    hindrance: Hindrance | None
    """`None` if it could attack, but its declared target is down."""
    type: Literal["attack_skipped"] = "attack_skipped"


@dataclass(frozen=True)
class Attacked:
    attacker: Who
    target: Who
    weapon: str
    is_missile: bool
    roll: D20
    defense: int
    outcome: Literal["miss", "hit", "critical"]
    damage: Damage | None = None
    """`None` for a miss, and for a hit that waits for a parry."""
    type: Literal["attacked"] = "attacked"


@dataclass(frozen=True)
class FinishedOff:
    attacker: Who
    target: Who
    type: Literal["finished_off"] = "finished_off"


@dataclass(frozen=True)
class HitTaken:
    blow: Blow
    damage: Damage
    type: Literal["hit_taken"] = "hit_taken"


@dataclass(frozen=True)
class Parried:
    blow: Blow
    damage: Damage
    succeeded: bool
    roll: D20
    block: Amount | None
    weapon_save: Save | None
    cost: ParryCost
    no_attack_until: int
    type: Literal["parried"] = "parried"


@dataclass(frozen=True)
class ExtraAttack:
    who: Who
    reason: Literal["riposte", "free_attack"]
    type: Literal["extra_attack"] = "extra_attack"


@dataclass(frozen=True)
class WeaponChanged:
    who: Who
    weapon: str
    change: Literal["dropped", "sundered", "picked_up"]
    type: Literal["weapon_changed"] = "weapon_changed"


@dataclass(frozen=True)
class Damaged:
    who: Who
    damage: Damage
    save: Save | None
    shares_roll: bool
    """The roll was made for an earlier target of the same action."""
    type: Literal["damaged"] = "damaged"


@dataclass(frozen=True)
class Healed:
    """It gives the roll and not the hit points gained, which would reveal how hurt a monster was."""

    who: tuple[Who, ...]
    roll: Amount
    temporary: bool
    type: Literal["healed"] = "healed"


@dataclass(frozen=True)
class StatusChanged:
    who: Who
    status: Status
    type: Literal["status_changed"] = "status_changed"


@dataclass(frozen=True)
class FellBelowZero:
    who: Who
    hp: int
    save: Save
    type: Literal["fell_below_zero"] = "fell_below_zero"


@dataclass(frozen=True)
class DeathSaveRolled:
    who: Who
    face: int
    outcome: Literal["failure", "success", "revived"]
    type: Literal["death_save_rolled"] = "death_save_rolled"


@dataclass(frozen=True)
class HurtWhileDown:
    who: Who
    failures: int
    """The failed death saves that it counts as."""
    type: Literal["hurt_while_down"] = "hurt_while_down"


@dataclass(frozen=True)
class ConditionAdded:
    who: tuple[Who, ...]
    condition: str
    rounds: int | None
    type: Literal["condition_added"] = "condition_added"


@dataclass(frozen=True)
class ConditionEnded:
    who: tuple[Who, ...]
    condition: str
    type: Literal["condition_ended"] = "condition_ended"


@dataclass(frozen=True)
class ConcentrationBegan:
    who: Who
    spell: str
    type: Literal["concentration_began"] = "concentration_began"


@dataclass(frozen=True)
class ConcentrationChecked:
    who: Who
    save: Save
    type: Literal["concentration_checked"] = "concentration_checked"


@dataclass(frozen=True)
class ConcentrationEnded:
    who: Who
    spell: str
    type: Literal["concentration_ended"] = "concentration_ended"


@dataclass(frozen=True)
class AffinitySet:
    who: tuple[Who, ...]
    damage_type: str
    affinity: Affinity
    type: Literal["affinity_set"] = "affinity_set"


@dataclass(frozen=True)
class Undone:
    type: Literal["undone"] = "undone"


Event = (
    Joined
    | Left
    | InitiativeSet
    | Acted
    | AttackSkipped
    | Attacked
    | FinishedOff
    | HitTaken
    | Parried
    | ExtraAttack
    | WeaponChanged
    | Damaged
    | Healed
    | StatusChanged
    | FellBelowZero
    | DeathSaveRolled
    | HurtWhileDown
    | ConditionAdded
    | ConditionEnded
    | ConcentrationBegan
    | ConcentrationChecked
    | ConcentrationEnded
    | AffinitySet
    | Undone
)


@dataclass(frozen=True)
class Detail:
    text: str
    of_a_monster: bool = False
    """It reveals a monster's numbers."""


@dataclass(frozen=True)
class Sentence:
    """An event in words. Only its details may hold a monster's numbers."""

    sign: str
    text: str
    details: tuple[Detail, ...] = ()


StoredEvent = Annotated[Event, Discriminator("type")] | Sentence
"""Version 0.1.0 stored a fight's events already worded."""
