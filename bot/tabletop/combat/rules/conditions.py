"""Conditions, and the concentration that holds some of them."""

from bot.core.errors import Refusal
from bot.tabletop.combat.rules import events
from bot.tabletop.combat.rules.events import Context, Who, join_names
from bot.tabletop.combat.rules.state import Combatant, Condition
from bot.tabletop.rules.options import Order

MAX_CONDITIONS = 8


def add(ctx: Context, targets: list[Combatant], name: str, rounds: int | None, holder: Combatant | None) -> None:
    """Adding a condition again restarts its duration."""
    combat = ctx.combat
    if holder and holder.concentration.casefold() != name.casefold():
        concentrate(ctx, holder, name)
    anchor = combat.turn if combat.order is Order.INITIATIVE else None
    ends_in = max(combat.round, 1) + rounds if rounds else None
    for target in targets:
        target.conditions = _without(target, name)
        if len(target.conditions) == MAX_CONDITIONS:
            raise Refusal(f"{target.name} has {MAX_CONDITIONS} conditions, the most there is room for. Lift one first.")
        target.conditions.append(Condition(name, ends_in, anchor, holder.id if holder else None))
    ctx.emit(events.ConditionAdded(Who.each(targets), name, rounds))


def lift(ctx: Context, targets: list[Combatant], name: str) -> None:
    bearers = [one for one in targets if _without(one, name) != one.conditions]
    if not bearers:
        raise Refusal(f"“{name}” is not a condition of {join_names(targets)}.")
    for bearer in bearers:
        bearer.conditions = _without(bearer, name)
    ctx.emit(events.ConditionEnded(Who.each(bearers), name))


def concentrate(ctx: Context, who: Combatant, spell: str) -> None:
    if not who.is_up:
        raise Refusal(f"{who.name} is down, and cannot concentrate.")
    if not (spell or who.concentration):
        raise Refusal(f"{who.name} is not concentrating. Name a spell to start.")
    end_concentration(ctx, who)
    who.concentration = spell
    if spell:
        ctx.emit(events.ConcentrationBegan(Who.of(who), spell))


def end_concentration(ctx: Context, who: Combatant) -> None:
    if who.concentration:
        ctx.emit(events.ConcentrationEnded(Who.of(who), who.concentration))
        who.concentration = ""
        for bearer in ctx.combat.combatants:
            bearer.conditions = [one for one in bearer.conditions if one.held_by != who.id]


def expire(ctx: Context) -> None:
    """Call it whenever a turn or a round begins."""
    combat = ctx.combat

    def is_over(condition: Condition) -> bool:
        if condition.ends_in is None:
            return False
        if condition.ends_in != combat.round:
            return condition.ends_in < combat.round
        anchor = combat.get(condition.anchor)
        return anchor is None or anchor.id == combat.turn or combat.has_had_turn(anchor)

    over: dict[Condition, list[Combatant]] = {}
    for bearer in combat.combatants:
        for condition in filter(is_over, bearer.conditions):
            over.setdefault(condition, []).append(bearer)
    for condition, bearers in over.items():
        lift(ctx, bearers, condition.name)
        holder = combat.get(condition.held_by)
        still_held = any(one.held_by == condition.held_by for each in combat.combatants for one in each.conditions)
        if holder and not still_held:
            end_concentration(ctx, holder)


def _without(bearer: Combatant, name: str) -> list[Condition]:
    return [one for one in bearer.conditions if one.name.casefold() != name.casefold()]
