"""One character or monster in a fight. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count

from bot.tabletop.rules.profile import Attack, Profile, Reach

CONDITIONS = (
    *("blinded", "charmed", "deafened", "frightened", "grappled", "incapacitated", "invisible", "paralyzed"),
    *("petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)
DAMAGE_TYPES = (
    *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic"),
    *("radiant", "slashing", "thunder"),
)


class Fate(StrEnum):
    UP = "up"
    DYING = "dying"
    """Making death saves."""
    BLEEDING = "bleeding"
    """Below 0 hit points after a failed save, and about to die."""
    STABLE = "stable"
    DEAD = "dead"


class Affinity(StrEnum):
    NORMAL = "normal"
    RESISTANT = "resistant"
    IMMUNE = "immune"
    VULNERABLE = "vulnerable"


class Intent(StrEnum):
    QUICK = "quick"
    ATTACK = "attack"
    MAGIC = "magic"


@dataclass(frozen=True)
class Declaration:
    intent: Intent
    target: int | None = None
    words: str = ""
    author: int | None = None
    """The member who typed the words."""


@dataclass(frozen=True)
class Condition:
    name: str
    ends_in: int | None = None
    """A round. It ends as `anchor`'s turn comes in that round or, with none, as the round begins."""
    anchor: int | None = None
    held_by: int | None = None
    """The combatant who concentrates on it."""


@dataclass
class Combatant:
    id: int
    name: str
    kind: str
    """The name without its number."""
    profile: Profile
    max_hp: int
    hp: int
    initiative: int
    friendly: bool
    player: int | None = None
    character_id: int | None = None
    parries: bool = True
    temp_hp: int = 0
    fate: Fate = Fate.UP
    successes: int = 0
    failures: int = 0
    saved_in: int = -1
    """The round of the last death save."""
    dies_in: int = 0
    """A bleeding combatant dies at the end of this round."""
    conditions: list[Condition] = field(default_factory=list)
    concentration: str = ""
    affinities: dict[str, Affinity] = field(default_factory=dict)
    """By damage type, where they differ from the profile's."""
    wielding: str = ""
    dropped: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    last_target: int | None = None
    declared: Declaration | None = None
    attacked_in: int = 0
    parried_in: int = 0
    no_attack_until: int = 0
    """The last round whose attack was spent on a parry, or on picking up a weapon."""
    slow_in: list[int] = field(default_factory=list)
    """The rounds in which it acts last, as the cost of a parry."""

    @property
    def is_up(self) -> bool:
        return self.fate is Fate.UP

    @property
    def is_monster(self) -> bool:
        return self.player is None

    @property
    def has_yet_to_declare(self) -> bool:
        return self.is_up and self.declared is None

    @property
    def attacks(self) -> list[Attack]:
        """Attacks that share a name are numbered, since a weapon is chosen, dropped and broken by its name."""
        named: dict[str, Attack] = {}
        for attack in self.profile.attacks:
            if attack.name.casefold() in named:
                spellings = (f"{attack.name} {number}" for number in count(2))
                attack = replace(attack, name=next(each for each in spellings if each.casefold() not in named))
            named[attack.name.casefold()] = attack
        return list(named.values())

    @property
    def weapons(self) -> list[Attack]:
        """Those that can be used now, with the one in hand first."""
        usable = [one for one in self.attacks if one.name not in self.dropped + self.broken]
        return sorted(usable, key=lambda one: one.name != self.wielding)

    @property
    def parrying_weapon(self) -> Attack | None:
        return next((one for one in self.weapons if one.reach is not Reach.MISSILE), None)

    def owes_death_save(self, round_: int) -> bool:
        return self.fate is Fate.DYING and self.saved_in < round_

    def affinity(self, damage_type: str) -> Affinity:
        lists = {
            Affinity.IMMUNE: self.profile.immune,
            Affinity.RESISTANT: self.profile.resists,
            Affinity.VULNERABLE: self.profile.vulnerable,
        }
        innate = next((affinity for affinity, types in lists.items() if damage_type in types), Affinity.NORMAL)
        return self.affinities.get(damage_type, innate)
