"""Conditions, and the concentration that holds some of them."""

from bot.core.errors import Refusal
from bot.tabletop.combat.rules.context import Scene, names_of
from bot.tabletop.combat.rules.state import Combatant, Condition
from bot.tabletop.rules.options import Order

MAX_CONDITIONS = 8


def afflict(scene: Scene, targets: list[Combatant], name: str, rounds: int | None, holder: Combatant | None) -> None:
    """A condition that is there already starts afresh."""
    combat = scene.combat
    if holder and holder.concentration.casefold() != name.casefold():
        concentrate(scene, holder, name)
    anchor = combat.turn if combat.order is Order.INITIATIVE else None
    ends_in = rounds and max(combat.round, 1) + rounds
    for target in targets:
        target.conditions = _without(target, name)
        if len(target.conditions) == MAX_CONDITIONS:
            raise Refusal(f"{target.name} has {MAX_CONDITIONS} conditions, the most there is room for. Lift one first.")
        target.conditions.append(Condition(name, ends_in, anchor, holder.id if holder else None))
    lasting = f", for {rounds} round{'s' * (rounds > 1)}" if rounds else ""
    scene.tell("🌀", f"{names_of(targets)}: {name}{lasting}.")


def lift(scene: Scene, targets: list[Combatant], name: str) -> None:
    bearers = [one for one in targets if _without(one, name) != one.conditions]
    if not bearers:
        raise Refusal(f"“{name}” is not a condition of {names_of(targets)}.")
    for bearer in bearers:
        bearer.conditions = _without(bearer, name)
    scene.tell("✨", f"{names_of(bearers)}: no longer {name}.")


def concentrate(scene: Scene, who: Combatant, spell: str) -> None:
    if not who.is_up:
        raise Refusal(f"{who.name} is down, and cannot concentrate.")
    if not (spell or who.concentration):
        raise Refusal(f"{who.name} is not concentrating. Name a spell to start.")
    end_concentration(scene, who)
    who.concentration = spell
    if spell:
        scene.tell("🧠", f"{who.name} concentrates on {spell}.")


def end_concentration(scene: Scene, who: Combatant) -> None:
    if who.concentration:
        scene.tell("💨", f"{who.name} no longer holds {who.concentration}.")
        who.concentration = ""
        for bearer in scene.combat.combatants:
            bearer.conditions = [one for one in bearer.conditions if one.held_by != who.id]


def expire(scene: Scene) -> None:
    """Call it whenever a turn or a round begins."""
    combat = scene.combat

    def is_over(condition: Condition) -> bool:
        if condition.ends_in is None or condition.ends_in != combat.round:
            return condition.ends_in is not None and condition.ends_in < combat.round
        anchor = combat.get(condition.anchor)
        return anchor is None or anchor.id == combat.turn or combat.has_had_turn(anchor)

    over: dict[Condition, list[Combatant]] = {}
    for bearer in combat.combatants:
        for condition in filter(is_over, bearer.conditions):
            over.setdefault(condition, []).append(bearer)
    for condition, bearers in over.items():
        lift(scene, bearers, condition.name)
        still_held = any(one.held_by == condition.held_by for each in combat.combatants for one in each.conditions)
        if (holder := combat.get(condition.held_by)) and not still_held:
            end_concentration(scene, holder)


def _without(bearer: Combatant, name: str) -> list[Condition]:
    return [one for one in bearer.conditions if one.name.casefold() != name.casefold()]
