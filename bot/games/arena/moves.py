"""Which moves a fighter may choose."""

from collections.abc import Iterator

from bot.games.arena.actions import Move, MoveKind
from bot.games.arena.ruleset import Effects, Ruleset
from bot.games.arena.state import Combatant, Fight, Range

BACKUPS = (MoveKind.ATTACK, MoveKind.PASS, MoveKind.COUNT_MISSILES, MoveKind.ITEM)
NEEDS_CAST_ROLL = (MoveKind.CAST, MoveKind.COUNT_SPELL_POINTS)
_AIMED = (MoveKind.ATTACK, MoveKind.ADVANCE, MoveKind.RETREAT)
_UNAIMED = (MoveKind.PASS, MoveKind.COUNT_MISSILES, MoveKind.COUNT_SPELL_POINTS)


def legal_moves(fight: Fight, rules: Ruleset, actor: Combatant) -> list[Move]:
    """Each with the default backup."""
    return [move for move in _candidates(fight, rules, actor) if not objection(fight, rules, actor, move)]


def _candidates(fight: Fight, rules: Ruleset, actor: Combatant) -> Iterator[Move]:
    opponents = fight.opponents(actor)
    for target in [None] if len(opponents) == 1 else [other.seat for other in opponents]:
        yield from (Move(kind, target=target) for kind in _AIMED)
        yield from (Move(MoveKind.ITEM, spec, target=target) for spec in dict.fromkeys(actor.specs))
        for key in actor.stats.spells:
            powers = range(1, rules.spells[key].most_power + 1)
            yield from (Move(MoveKind.CAST, key, power, target=target) for power in powers)
    yield from map(Move, _UNAIMED)


def hindrance(fight: Fight, rules: Ruleset, actor: Combatant, kind: MoveKind | None = None) -> str | None:
    """Why this kind of move, or with no kind any move, is closed to the fighter this round."""
    name = actor.stats.name
    if not actor.standing:
        return f"{name} is out of this fight."
    if actor.recovers_in == fight.round:
        return f"{name} loses this round, recovering from a natural 1."
    if key := actor.stopped_by(rules, fight.round, kind):
        status = rules.statuses[key]
        return f"{name} is {status.name.lower()} and cannot {'move' if status.loses_move else kind} this round."
    return None


def objection(fight: Fight, rules: Ruleset, actor: Combatant, move: Move) -> str | None:
    """Why the move cannot be chosen, in words for the player; `None` if it can."""
    if reason := hindrance(fight, rules, actor, move.kind):
        return reason
    if move.target is not None and move.target not in (other.seat for other in fight.opponents(actor)):
        return "Aim at an opponent who is still standing."
    return _own_objection(fight, rules, actor, move) or _backup_objection(fight, rules, actor, move)


def _own_objection(fight: Fight, rules: Ruleset, actor: Combatant, move: Move) -> str | None:
    at_melee = fight.range_between(actor, fight.target(actor, move)) is Range.MELEE
    match move.kind:
        case MoveKind.ATTACK if not at_melee and not actor.missiles:
            return f"Your {rules.weapons[actor.stats.missile].name} has no missiles left. Advance to fight at melee."
        case MoveKind.ADVANCE if at_melee:
            return "You are already at melee range."
        case MoveKind.RETREAT if not at_melee:
            return "You are already at missile range."
        case MoveKind.COUNT_MISSILES | MoveKind.COUNT_SPELL_POINTS if not fight.terms.classic:
            return "Counting is a move only in classic fights. Here, Status shows you both for free."
        case MoveKind.CAST | MoveKind.COUNT_SPELL_POINTS if not actor.stats.spells:
            return f"A {rules.classes[actor.stats.class_key].name} has no spells."
        case MoveKind.CAST:
            return _spell_objection(rules, actor, move)
        case MoveKind.ITEM:
            return _item_objection(rules, actor, move)
    return None


def _spell_objection(rules: Ruleset, actor: Combatant, move: Move) -> str | None:
    if move.key not in actor.stats.spells:
        return "You do not know that spell."
    spell = rules.spells[move.key]
    if not 1 <= move.power <= spell.most_power:
        return f"{spell.name} cannot be cast with that many points."
    if spell.cost * move.power > actor.sp:
        return f"{spell.name} needs {spell.cost * move.power} spell points up front, and you have too few."
    return _unmet_need(actor, spell)


def _item_objection(rules: Ruleset, actor: Combatant, move: Move) -> str | None:
    if move.key not in actor.specs:
        return "You do not have that item."
    spec = rules.specs[move.key]
    return _unmet_need(actor, rules.effects_of(spec)) if spec.usable else f"Your {spec.name} works by itself."


def _unmet_need(actor: Combatant, effects: Effects) -> str | None:
    if effects.needs == "wounded" and actor.hp * 2 > actor.stats.hp:
        return f"{effects.name} works only once you are down to {actor.stats.hp // 2} hit points."
    return None


def _backup_objection(fight: Fight, rules: Ruleset, actor: Combatant, move: Move) -> str | None:
    if move.backup is None:
        return None
    if move.kind not in NEEDS_CAST_ROLL:
        return "Only a cast has a backup move."
    if move.backup.kind not in BACKUPS or move.backup.backup:
        return "A backup move is to attack, pass, count missiles or use an item."
    # Whether an attack is possible depends on the range when it is made.
    return None if move.backup.kind is MoveKind.ATTACK else _own_objection(fight, rules, actor, move.backup)
