"""An attack, the parry that may meet it, and what each costs."""

from dataclasses import replace

from bot.core.errors import Refusal
from bot.tabletop.combat.rules.actions import Strike
from bot.tabletop.combat.rules.context import Scene, about
from bot.tabletop.combat.rules.damage import apply_resistance, kill, wound
from bot.tabletop.combat.rules.parry import WEAPON_SAVE, Blow, Guard, Upshot, parry
from bot.tabletop.combat.rules.state import Combatant, Detail, Fate, Hit, Intent
from bot.tabletop.rules.options import Parrying
from bot.tabletop.rules.profile import Attack, Reach, save_bonus
from bot.tabletop.rules.rolls import amount, average_die, d20, without_comment


def hindrance(round_: int, who: Combatant) -> str | None:
    """Why it cannot attack."""
    if not who.is_up:
        return f"{who.name} is down."
    if 0 < round_ <= who.no_attack_until:
        return f"{who.name} has given up this round's attack."
    return None if who.weapons else f"{who.name} has nothing to attack with."


def strike(scene: Scene, action: Strike) -> None:
    attacker, target = scene.combat[action.who], scene.combat[action.target]
    if reason := hindrance(scene.combat.round, attacker):
        raise Refusal(reason + ("" if attacker.weapons else " /combat damage works without a weapon."))
    if target.fate is Fate.DEAD or target is attacker:
        raise Refusal("Choose someone else to attack." if target is attacker else f"{target.name} has already fallen.")
    attacker.attacked_in, attacker.last_target, weapon = scene.combat.round, target.id, attacker.weapons[0]
    if action.extra_damage:
        weapon = replace(weapon, damage=f"{weapon.damage} + ({without_comment(action.extra_damage)})")
        amount(weapon.damage, average_die, critical=True)  # Refused now, not in the middle of a parry.
    _attack(scene, attacker, target, replace(weapon, bonus=weapon.bonus + action.bonus), action)


def answer(scene: Scene, hit: Hit, *, parries: bool) -> None:
    attacker, target = scene.combat[hit.attacker], scene.combat[hit.target]
    scene.combat.hit = None
    if parries:
        _parry(scene, attacker, target, hit)
    else:
        _land(scene, attacker, target, hit.weapon, f"{target.name} takes")


def pick_up(scene: Scene, who: Combatant) -> None:
    round_ = scene.combat.round
    if not (who.is_up and who.dropped):
        raise Refusal(f"{who.name} has no weapon to pick up.")
    who.wielding = who.dropped.pop()
    who.no_attack_until = max(who.no_attack_until + 1, round_ + (who.attacked_in == round_))
    scene.tell("🫳", f"{who.name} picks up the {who.wielding}, instead of an attack.")


def _attack(scene: Scene, attacker: Combatant, target: Combatant, weapon: Attack, chosen: Strike | None = None) -> None:
    """One that was not `chosen` is a riposte or a free attack, and cannot be parried."""
    if target.hp < 0:
        scene.tell("🗡️", f"{attacker.name} finishes {target.name} off.")
        kill(scene, target, "dies")
        return
    rolled = d20(weapon.bonus, scene.rng, chosen.mode if chosen else None)
    details = about(attacker, f"to hit {rolled.working}"), about(target, f"defense {target.profile.defense}")
    # Tirae has no critical hits or fumbles.
    natural = 0 if attacker.profile.tirae or target.profile.tirae else rolled.face
    sign = "🏹" if weapon.reach is Reach.MISSILE else "⚔️"
    if natural == 1 or (natural != 20 and rolled.total < target.profile.defense):
        scene.tell("💨", f"{attacker.name} misses {target.name} with the {weapon.name}.", *details)
        return
    words = f"{attacker.name} {'critically ' if natural == 20 else ''}hits {target.name} with the {weapon.name}"
    if chosen and rolled.face != 20 and _may_parry(scene, target, weapon):
        scene.tell(sign, f"{words}.", *details)
        scene.combat.hit = Hit(attacker.id, target.id, weapon, rolled.total, chosen.ends_turn)
    else:
        _land(scene, attacker, target, weapon, f"{words} for", *details, sign=sign, critical=natural == 20)


def _may_parry(scene: Scene, target: Combatant, weapon: Attack) -> bool:
    able = target.parries and target.is_up and target.guard is not None
    return able and scene.options.parrying is not Parrying.OFF and weapon.reach is not Reach.MISSILE


def _land(
    scene: Scene,
    attacker: Combatant,
    target: Combatant,
    weapon: Attack,
    opening: str,
    *details: Detail,
    sign: str = "💥",
    critical: bool = False,
) -> None:
    rolled = amount(weapon.damage, scene.rng, critical=critical)
    damage, words = apply_resistance(target, rolled.total, weapon.damage_type)
    scene.tell(sign, f"{opening} {words}.", *details, about(attacker, rolled.working))
    wound(scene, target, damage, critical=critical)


def _parry(scene: Scene, attacker: Combatant, defender: Combatant, hit: Hit) -> None:
    held = defender.guard
    if held is None or not defender.is_up:
        raise Refusal(f"{defender.name} can no longer parry.")
    guard = Guard(held.bonus, held.damage, save_bonus(defender.profile, "fortitude"))
    made = parry(Blow(hit.total, hit.weapon.damage, hit.weapon.speed), guard, scene.options, scene.rng)
    damage, words = apply_resistance(defender, made.through, hit.weapon.damage_type)
    details = [about(defender, f"parry {made.roll.working}"), about(attacker, f"damage {made.damage.working}")]
    details += [about(defender, f"block {made.block.working}")] if made.block else []
    details += (
        [about(defender, f"weapon's save {made.weapon_save.working} against {WEAPON_SAVE}")] if made.weapon_save else []
    )
    verb = "parries" if made.succeeded else "fails to parry"
    cost = _pay_for_parry(scene, defender)
    scene.tell("🛡️", f"{defender.name} {verb}, and takes {words}. It costs {cost}.", *details)
    if made.upshot in (Upshot.DISARMED, Upshot.SUNDERED):
        _lose(scene, defender, held, broken=made.upshot is Upshot.SUNDERED)
    wound(scene, defender, damage)
    if made.upshot is Upshot.ATTACKER_DISARMED:
        _lose(scene, attacker, hit.weapon, broken=False)
    elif made.upshot is Upshot.RIPOSTE:
        scene.tell("↩️", f"{defender.name} ripostes.")
        _attack(scene, defender, attacker, held)
    elif made.upshot is Upshot.FREE_ATTACK and defender.is_up and attacker.weapons:
        scene.tell("↩️", f"{attacker.name} gets a free attack.")
        _attack(scene, attacker, defender, attacker.weapons[0])


def _pay_for_parry(scene: Scene, defender: Combatant) -> str:
    """Returns what it cost."""
    combat, round_ = scene.combat, scene.combat.round
    again, defender.parried_in = defender.parried_in == round_, round_
    if again:
        defender.no_attack_until = max(defender.no_attack_until, round_) + 1
        return f"the attack of round {defender.no_attack_until}"
    does_otherwise = defender.declared is not None and defender.declared.intent is not Intent.ATTACK
    if (
        defender.attacked_in == round_
        or defender.no_attack_until >= round_
        or combat.has_had_turn(defender)
        or does_otherwise
    ):
        defender.slow_in.append(round_ + 1)
        return "next round's initiative"
    defender.no_attack_until = round_
    return "this round's attack"


def _lose(scene: Scene, who: Combatant, weapon: Attack, *, broken: bool) -> None:
    if weapon.natural:
        return
    (who.broken if broken else who.dropped).append(weapon.name)
    scene.tell(
        "⚒️" if broken else "🫳",
        f"The {weapon.name} of {who.name} {'is sundered' if broken else 'falls to the ground'}.",
    )
