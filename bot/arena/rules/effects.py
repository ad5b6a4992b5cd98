"""What a spell or spec does once it has been cast or used."""

from bot.arena.rules.actions import MoveKind
from bot.arena.rules.attacks import attack, step
from bot.arena.rules.beat import Beat
from bot.arena.rules.events import CameToNothing, Harmed, Reflected, Restored, SaveRolled
from bot.arena.rules.ruleset import Effects, Spell
from bot.arena.rules.state import RANGE_AFTER, Combatant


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
