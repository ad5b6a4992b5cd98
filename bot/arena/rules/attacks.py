"""Weapon attacks and footwork, as moves of their own or as part of a spell or spec."""

from math import prod

from bot.arena.rules.actions import MoveKind
from bot.arena.rules.beat import Beat
from bot.arena.rules.events import Attacked, Countered, Stepped, Swing
from bot.arena.rules.ruleset import Strike
from bot.arena.rules.state import RANGE_AFTER, Combatant, Range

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
