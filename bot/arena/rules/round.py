"""Resolving a round once every move is in."""

from dataclasses import replace
from fractions import Fraction

from bot.arena.rules import events as ev
from bot.arena.rules.actions import Move, MoveKind
from bot.arena.rules.effects import attack, step, succeeds, take_effect
from bot.arena.rules.moves import NEEDS_CAST_ROLL, involved_in, spell_of, swiftness
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Combatant, CountResult, Ending, EndingKind, Fight
from bot.arena.rules.turn import Beat
from bot.matches.game import Die

HABITS_KEPT = 6


def resolve_round(fight: Fight, rules: Ruleset, dice: Die) -> list[ev.Event]:
    """Changes `fight` in place, up to the start of the next round or the end."""
    events: list[ev.Event] = [ev.RoundBegan(fight.round)]
    initiative = _reveal(fight, rules, dice, events)
    struck: set[int] = set()
    for count in sorted(set(initiative.values()), reverse=True):
        later = frozenset(seat for seat, rolled in initiative.items() if rolled < count)
        beat = Beat(fight, rules, dice, events, later, frozenset(initiative) - later)
        for actor in fight.standing:
            if actor.move and initiative[actor.seat] == count:
                _act(beat, actor, actor.move, disrupted=actor.seat in struck)
        beat.close()
        struck |= beat.struck
        if fight.ending:
            break
    else:
        _end_of_round(Beat(fight, rules, dice, events))
    events.append(ev.RoundEnded(tuple([combatant.hp for combatant in fight.combatants])))
    _turn_over(fight, rules)
    return events


def _reveal(fight: Fight, rules: Ruleset, dice: Die, events: list[ev.Event]) -> dict[int, int]:
    """Returns the initiative of each seat that has a move."""
    initiative = {}
    for poser in (actor for actor in fight.standing if actor.pose):
        poser.has_posed = True
        events.append(ev.Posed(poser.seat, poser.pose))
    for actor in fight.standing:
        if actor.move:
            face = dice(actor.stats.initiative_die)
            modifier = sum(status.initiative for status in actor.statuses(rules, fight.round).values())
            range_ = fight.range_between(actor, fight.target(actor, actor.move))
            modifier += swiftness(rules, actor.stats, actor.move, range_)
            actor.habits = (*actor.habits, actor.move.habit)[-HABITS_KEPT:]
            initiative[actor.seat] = face + modifier
            shown = replace(actor.move, backup=None) if actor.move.backup else actor.move
            events.append(ev.Revealed(actor.seat, shown, face, modifier, lapsed=actor.lapses > 0))
        else:
            events.append(ev.Stopped(actor.seat, actor.stopped_by(rules, fight.round)))
    return initiative


def _act(beat: Beat, actor: Combatant, move: Move, *, disrupted: bool) -> None:
    fight = beat.fight
    if disrupted and move.kind in NEEDS_CAST_ROLL and not any(status.steady for status in beat.statuses(actor)):
        if move.kind is MoveKind.CAST:
            actor.spend(sp=beat.rules.spells[move.key].cost * move.power)
        beat.events.append(ev.Disrupted(actor.seat, move.key))
        move = replace(move.backup or Move(MoveKind.ATTACK), target=move.target)
    if status := actor.stopped_by(beat.rules, fight.round, *involved_in(beat.rules, move)):
        beat.events.append(ev.Stopped(actor.seat, status))
        return
    target = fight.target(actor, move)
    match move.kind:
        case MoveKind.ATTACK:
            attack(beat, actor, target, fight.range_between(actor, target))
        case MoveKind.CAST:
            _cast(beat, actor, target, move)
        case MoveKind.ITEM:
            _use_item(beat, actor, target, move.key)
        case MoveKind.ADVANCE | MoveKind.RETREAT:
            step(beat, actor, target, move.kind)
        case MoveKind.COUNT_MISSILES:
            _count(beat, actor, move.kind, actor.missiles)
        case MoveKind.COUNT_SPELL_POINTS:
            if _roll_to_cast(beat, actor, "").worked:
                _count(beat, actor, move.kind, actor.sp)
        case MoveKind.PASS:
            beat.events.append(ev.Passed(actor.seat))


def _roll_to_cast(beat: Beat, actor: Combatant, spell: str) -> ev.CastRolled:
    face, needed = beat.dice(20), actor.stats.to_cast + sum(status.to_cast for status in beat.statuses(actor))
    if face == 1:
        actor.recovers_in = beat.fight.round + 1
    rolled = ev.CastRolled(actor.seat, spell, face, needed, succeeds(face, needed))
    beat.events.append(rolled)
    return rolled


def _cast(beat: Beat, actor: Combatant, target: Combatant, move: Move) -> None:
    spell = spell_of(beat.rules, move.key, move.power)
    rolled = _roll_to_cast(beat, actor, move.key)
    if rolled.face != 20:
        actor.spend(sp=spell.cost)
    if rolled.worked:
        take_effect(beat, actor, target, spell)


def _use_item(beat: Beat, actor: Combatant, target: Combatant, key: str) -> None:
    place = actor.specs.index(key)
    actor.specs = actor.specs[:place] + actor.specs[place + 1 :]
    actor.specs_used += (key,)
    beat.events.append(ev.ItemUsed(actor.seat, key))
    take_effect(beat, actor, target, beat.rules.effects_of(beat.rules.specs[key]))


def _count(beat: Beat, actor: Combatant, kind: MoveKind, number: int) -> None:
    actor.tally = CountResult(kind, beat.fight.round, number)
    beat.events.append(ev.Counted(actor.seat, kind))


def _end_of_round(beat: Beat) -> None:
    for bearer in beat.fight.standing:
        for lasting in bearer.lasting:
            key, status = lasting.status, beat.rules.statuses[lasting.status]
            if not lasting.works_in(beat.fight.round):
                continue
            if status.ongoing_damage:
                amount = beat.harm(bearer, status.ongoing_damage, lasting.might, by_weapon=False)
                beat.events.append(ev.Harmed(bearer.seat, amount, key))
            if status.ongoing_healing:
                beat.heal(bearer, status.ongoing_healing, key)
    beat.close()


def _turn_over(fight: Fight, rules: Ruleset) -> None:
    for combatant in fight.combatants:
        combatant.move, combatant.pose = None, ""
        combatant.lasting = tuple(lasting for lasting in combatant.lasting if lasting.last_round > fight.round)
    if fight.ending:
        return
    if fight.round < rules.limits.rounds:
        fight.round += 1
        return
    shares = {combatant.side: _share_of_hit_points(fight, combatant.side) for combatant in fight.standing}
    fight.end(Ending(EndingKind.OUT_OF_ROUNDS, tuple(side for side in shares if shares[side] == max(shares.values()))))


def _share_of_hit_points(fight: Fight, side: int) -> Fraction:
    team = [combatant for combatant in fight.combatants if combatant.side == side]
    return Fraction(sum(member.hp for member in team if member.standing), sum(member.stats.hp for member in team))
