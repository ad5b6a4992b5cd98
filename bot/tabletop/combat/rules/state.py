"""The state of a fight. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass, field

from bot.core.errors import Refusal
from bot.tabletop.combat.rules.combatant import Combatant
from bot.tabletop.rules.options import Order
from bot.tabletop.rules.profile import Attack

MAX_COMBATANTS = 50


@dataclass(frozen=True)
class Hit:
    """An attack that has hit, and waits for its target to parry or take it."""

    attacker: int
    target: int
    weapon: Attack
    total: int
    ends_turn: bool = False


@dataclass(frozen=True)
class Detail:
    text: str
    of_a_monster: bool = False
    """It reveals a monster's numbers."""


@dataclass(frozen=True)
class Sentence:
    """An event as `narration` has worded it. Only its details may hold a monster's numbers."""

    sign: str
    text: str
    details: tuple[Detail, ...] = ()


@dataclass
class Combat:
    order: Order
    round: int = 0
    """0 until the first turn."""
    turn: int | None = None
    """The id of the combatant whose turn it is. In a declared round, `None` while all declare."""
    combatants: list[Combatant] = field(default_factory=list)
    cleared: list[Combatant] = field(default_factory=list)
    """Fallen foes who have been removed. They still count when the fight ends."""
    resolving: list[int] = field(default_factory=list)
    """In a declared round, those who have yet to act."""
    helpless: list[int] = field(default_factory=list)
    """Those who were down when the round was declared, so that an attack on them was meant."""
    hit: Hit | None = None
    step: int = 0
    """Changes whenever the tracker's old buttons must stop working."""
    numbered: int = 0
    """The last id given to a combatant."""
    story: list[Sentence] = field(default_factory=list)
    """What has happened in this turn. The rules never read it."""
    earlier: list[Sentence] = field(default_factory=list)
    """The story of the last turn that had one."""
    written: dict[int, int] = field(default_factory=dict)
    """The wounds that the last action added to each sheet, by character. Undo takes back these and no others."""

    def get(self, id_: int | None) -> Combatant | None:
        return next((one for one in self.combatants if one.id == id_), None)

    def __getitem__(self, id_: int) -> Combatant:
        found = self.get(id_)
        if found is None:
            raise Refusal("That one is no longer in the fight.")
        return found

    def played_by(self, member: int) -> Combatant | None:
        return next((one for one in self.combatants if one.player == member), None)

    @property
    def is_declaring(self) -> bool:
        return self.order is Order.DECLARED and self.round > 0 and self.turn is None

    @property
    def in_order(self) -> list[Combatant]:
        if self.order is Order.DECLARED:
            return sorted(self.combatants, key=lambda one: (not one.friendly, one.id))
        return sorted(
            self.combatants,
            key=lambda one: (self.round in one.slow_in, -one.initiative, -one.profile.initiative, one.id),
        )

    @property
    def characters(self) -> list[Combatant]:
        return [one for one in self.combatants if not one.is_monster]

    @property
    def foes(self) -> list[Combatant]:
        return [*self.cleared, *(one for one in self.combatants if not one.friendly)]

    @property
    def awaited(self) -> list[int]:
        """The players who have something to do."""
        if self.is_declaring and not self.hit:
            waiting = [one for one in self.in_order if one.owes_death_save(self.round) or one.has_yet_to_declare]
        else:
            next_to_act = self.hit.target if self.hit else self.turn
            waiting = [one for one in self.combatants if one.id == next_to_act]
        return [one.player for one in waiting if one.player]

    def opponents(self, of: Combatant) -> list[Combatant]:
        return [one for one in self.in_order if one.is_up and one.friendly != of.friendly]

    def has_had_turn(self, one: Combatant) -> bool:
        if self.turn is None:
            return False
        if self.order is Order.DECLARED:
            return one.id not in self.resolving
        ids = [each.id for each in self.in_order]
        return ids.index(one.id) < ids.index(self.turn)
