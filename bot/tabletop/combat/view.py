"""What a viewer may know of a fight. Nothing is in a view unless it is copied in here."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.tabletop.combat.rules.attacks import hindrance
from bot.tabletop.combat.rules.parry import Blow, needed_against
from bot.tabletop.combat.rules.state import Affinity, Combat, Combatant, Deed, Fate, Intent
from bot.tabletop.rules.options import Order, TableOptions
from bot.tabletop.rules.profile import Attack


class Numbers(NamedTuple):
    hp: int
    max_hp: int
    temp_hp: int
    defense: int
    attacks: list[Attack]
    affinities: dict[str, Affinity]


class Told(NamedTuple):
    sign: str
    text: str
    details: str

    def __str__(self) -> str:
        return f"{self.text} ({self.details})" if self.details else self.text


@dataclass(frozen=True)
class Figure:
    id: int
    name: str
    kind: str
    player: int | None
    friendly: bool
    initiative: int
    fate: Fate
    looks: str
    """How hurt it is, in a word; empty if not at all."""
    numbers: Numbers | None
    death_saves: tuple[int, int]
    owes_death_save: bool
    notes: list[str]
    """Its conditions, and all else that lasts."""
    weapons: list[str]
    """Empty if they are hidden."""
    has_choice_of_weapon: bool
    can_attack: bool
    can_pick_up: bool
    last_target: int | None
    declared: str


class Offer(NamedTuple):
    """Of a parry."""

    attacker: Figure
    defender: Figure
    needed: int


@dataclass(frozen=True)
class CombatView:
    order: Order
    round: int
    step: int
    is_declaring: bool
    figures: list[Figure]
    """In the order of play."""
    current: Figure | None
    offer: Offer | None
    story: list[Told]
    earlier: list[Told]

    @property
    def awaited(self) -> list[int]:
        """The players who have something to do."""
        waiting = [self.offer.defender] if self.offer else [self.current] if self.current else []
        if self.is_declaring and not self.offer:
            waiting = [one for one in self.figures if one.owes_death_save or (one.fate is Fate.UP and not one.declared)]
        return [one.player for one in waiting if one.player]


def view_of(combat: Combat, options: TableOptions, *, for_dm: bool) -> CombatView:
    open_ = for_dm or not options.hide_monsters
    figures = {one.id: _figure(combat, one, open_ or one.player is not None) for one in combat.in_order}
    hit, offer = combat.hit, None
    if hit:
        needed = needed_against(Blow(hit.total, hit.weapon.damage, hit.weapon.speed), options)
        offer = Offer(figures[hit.attacker], figures[hit.target], needed)
    return CombatView(
        order=combat.order,
        round=combat.round,
        step=combat.step,
        is_declaring=combat.is_declaring,
        figures=list(figures.values()),
        current=figures.get(combat.turn or 0),
        offer=offer,
        story=[told(deed, open_) for deed in combat.story],
        earlier=[told(deed, open_) for deed in combat.earlier],
    )


def told(deed: Deed, open_: bool) -> Told:
    return Told(deed.sign, deed.text, " · ".join(one.text for one in deed.details if open_ or not one.of_a_monster))


def _figure(combat: Combat, one: Combatant, open_: bool) -> Figure:
    weapons = [weapon.name for weapon in one.weapons]
    return Figure(
        id=one.id,
        name=one.name,
        kind=one.kind,
        player=one.player,
        friendly=one.friendly,
        initiative=one.initiative,
        fate=one.fate,
        looks="" if one.hp >= one.max_hp else "hurt" if 2 * one.hp > one.max_hp else "bloodied",
        numbers=_numbers(one) if open_ else None,
        death_saves=(one.successes, one.failures),
        owes_death_save=one.owes_death_save(combat.round),
        notes=_notes(combat, one),
        weapons=weapons if open_ else [],
        has_choice_of_weapon=len(weapons) > 1,
        can_attack=not hindrance(combat.round, one),
        can_pick_up=one.is_up and bool(one.dropped),
        last_target=one.last_target,
        declared=_declared(combat, one),
    )


def _numbers(one: Combatant) -> Numbers:
    types = [*one.affinities, *one.profile.immune, *one.profile.resists, *one.profile.vulnerable]
    affinities = {each: one.affinity(each) for each in types if one.affinity(each) is not Affinity.NORMAL}
    return Numbers(one.hp, one.max_hp, one.temp_hp, one.profile.defense, one.weapons, affinities)


def _notes(combat: Combat, one: Combatant) -> list[str]:
    notes = [each.name + (f" to round {each.ends_in}" if each.ends_in else "") for each in one.conditions]
    notes += [f"concentrating ({one.concentration})"] if one.concentration else []
    notes += [f"{name} dropped" for name in one.dropped] + [f"{name} broken" for name in one.broken]
    if 0 < combat.round <= one.no_attack_until:
        notes.append(f"no attack before round {one.no_attack_until + 1}")
    return notes + [f"last in round {round_}" for round_ in one.slow_in if round_ >= combat.round]


def _declared(combat: Combat, one: Combatant) -> str:
    if one.declared is None:
        return ""
    target = combat.get(one.declared.target)
    if one.declared.intent is Intent.ATTACK:
        return f"attacks {target.name if target else 'nobody'}"
    return one.declared.words or ("casts" if one.declared.intent is Intent.MAGIC else "acts quickly")
