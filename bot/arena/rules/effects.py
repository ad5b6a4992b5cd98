"""What a move does once it is made: weapon attacks, changes of range, and the effects of spells and specs."""

from math import prod

from bot.arena.rules.actions import MoveKind
from bot.arena.rules.events import (
    Attacked,
    CameToNothing,
    Countered,
    Harmed,
    Reflected,
    Restored,
    SaveRolled,
    Stepped,
    Swing,
)
from bot.arena.rules.ruleset import Effects, Spell, Strike
from bot.arena.rules.state import RANGE_AFTER, Combatant, Range
from bot.arena.rules.turn import Beat

PLAIN = Strike()


def succeeds(face: int, needed: int) -> bool:
    return face == 20 or (face != 1 and face >= needed)


def step(beat: Beat, actor: Combatant, target: Combatant, kind: MoveKind) -> None:
    wasted = beat.fight.range_between(actor, target) is RANGE_AFTER[kind]
    beat.set_range(actor, target, RANGE_AFTER[kind])
    beat.events.append(Stepped(actor.seat, target.seat, kind, wasted))


def attack(beat: Beat, actor: Combatant, target: Combatant, range_: Range, strike: Strike = PLAIN) -> bool:
    """Returns whether it hit."""
    stats, statuses = actor.stats, beat.statuses(actor)
    defenses = target.statuses(beat.rules, beat.fight.round)
    key = stats.melee if range_ is Range.MELEE else stats.missile
    weapon = beat.rules.weapons[key]
    attacks = weapon.attacks if range_ is Range.MELEE else min(weapon.attacks, actor.missiles)
    if range_ is Range.MISSILE:
        actor.spend(missiles=attacks)
    needed = stats.to_hit + weapon.to_hit + strike.to_hit
    needed += sum(status.to_hit for status in statuses) + sum(status.evasion for status in defenses.values())
    faces = [beat.dice(20) for _ in range(attacks)]
    if 1 in faces:
        actor.recovers_in = beat.fight.round + 1

    def swing(face: int) -> Swing:
        if 1 in faces or not succeeds(face, needed):
            return Swing(face)
        critical = face >= stats.crit_from
        add = sum(status.damage_add for status in statuses)
        multiply = strike.multiply * prod(status.damage_multiply for status in statuses)
        multiply *= stats.crit_factor if critical else 1
        beat.struck.add(target.seat)
        damage = beat.harm(
            target, weapon.damage, stats.might, by_weapon=True, add=add, multiply=multiply, pierces=weapon.pierces
        )
        return Swing(face, damage, critical)

    swings = tuple(map(swing, faces))
    beat.events.append(Attacked(actor.seat, target.seat, key, needed, swings))
    for name, status in defenses.items():
        if status.backlash and swings:
            amount = beat.harm(actor, status.backlash, target.stats.might, by_weapon=False)
            beat.events.append(Countered(actor.seat, target.seat, name, amount))
    return any(each.damage for each in swings)


def take_effect(beat: Beat, user: Combatant, target: Combatant, effects: Effects) -> None:
    if effects.needs == "won_initiative" and target.seat in beat.no_slower:
        beat.events.append(CameToNothing(user.seat, "won_initiative"))
    elif any(
        key and beat.would_stack(bearer, key) for bearer, key in ((target, effects.inflict), (user, effects.gain))
    ):
        beat.events.append(CameToNothing(user.seat, "already_in_effect"))
    elif effects.strike:
        range_ = RANGE_AFTER[effects.step] if effects.step else beat.fight.range_between(user, target)
        _aid(beat, user, target, effects)
        if attack(beat, user, target, range_, effects.strike):
            _assail(beat, user, target, effects)
    elif not effects.offensive or _assail(beat, user, target, effects):
        _aid(beat, user, target, effects)


def _assail(beat: Beat, user: Combatant, target: Combatant, effects: Effects) -> bool:
    """Returns whether anything got through to the target."""
    saved = "reflects" if _mirrored(beat, target, effects) else _save(beat, target, effects)
    if saved == "negates":
        return False
    victim = user if saved == "reflects" else target
    if effects.damage:
        is_spell = isinstance(effects, Spell)
        divide = 2 if saved == "halves" else 1
        amount = beat.harm(victim, effects.damage, user.stats.might, by_weapon=not is_spell, divide=divide)
        beat.events.append(Harmed(victim.seat, amount))
        if is_spell:
            beat.struck.add(victim.seat)
    if effects.inflict and saved != "halves" and not beat.would_stack(victim, effects.inflict):
        beat.lay(victim, effects.inflict, effects.rounds, user.stats.might, in_time=victim.seat in beat.yet_to_act)
    beat.lift(victim, effects.strips)
    return victim is target


def _mirrored(beat: Beat, target: Combatant, effects: Effects) -> bool:
    if isinstance(effects, Spell):
        for key, status in target.statuses(beat.rules, beat.fight.round).items():
            if effects.cost <= status.reflects_up_to:
                beat.events.append(Reflected(target.seat, key))
                return True
    return False


def _save(beat: Beat, target: Combatant, effects: Effects) -> str | None:
    """What the saving throw achieves, if there is one and it is made."""
    if not effects.save:
        return None
    face, needed = beat.dice(20), target.stats.to_save + sum(status.to_save for status in beat.statuses(target))
    effect = effects.save if face >= needed else None
    beat.events.append(SaveRolled(target.seat, face, needed, effect))
    return effect


def _aid(beat: Beat, user: Combatant, target: Combatant, effects: Effects) -> None:
    if effects.step and beat.fight.range_between(user, target) is not RANGE_AFTER[effects.step]:
        step(beat, user, target, MoveKind(effects.step))
    beat.lift(user, effects.ends)
    if effects.restores:
        user.spend(sp=-min(effects.restores, user.stats.sp - user.sp))
        beat.events.append(Restored(user.seat, effects.restores))
    if effects.heal:
        beat.heal(user, effects.heal)
    if effects.gain:
        in_time = any(other.seat in beat.yet_to_act for other in beat.fight.opponents(user))
        beat.lay(user, effects.gain, effects.rounds, user.stats.might, in_time=in_time)
