"""Which moves a fighter may choose."""

from bot.arena.rules.actions import Move, MoveKind
from bot.arena.rules.fighter import Stats
from bot.arena.rules.ruleset import Effects, Ruleset, Spell, ruleset_cache
from bot.arena.rules.state import RANGE_AFTER, Combatant, Fight, Range

BACKUP_KINDS = (MoveKind.ATTACK, MoveKind.PASS, MoveKind.COUNT_MISSILES, MoveKind.ITEM)
NEEDS_CAST_ROLL = (MoveKind.CAST, MoveKind.COUNT_SPELL_POINTS)
_TARGETED_KINDS = (MoveKind.ATTACK, MoveKind.ADVANCE, MoveKind.RETREAT)
_UNTARGETED_MOVES = (Move(MoveKind.PASS), Move(MoveKind.COUNT_MISSILES), Move(MoveKind.COUNT_SPELL_POINTS))


@ruleset_cache(maxsize=1024)
def spell_of(rules: Ruleset, key: str, power: int) -> Spell:
    return rules.spells[key].at_power(power)


def effects_of(rules: Ruleset, move: Move) -> Effects | None:
    if move.kind is MoveKind.CAST:
        return spell_of(rules, move.key, move.power)
    return rules.effects_of(rules.specs[move.key]) if move.kind is MoveKind.ITEM else None


def move_kinds(rules: Ruleset, move: Move) -> tuple[str, ...]:
    """The kinds of move that this one counts as. A status that forbids any of them forbids it."""
    effects = effects_of(rules, move)
    return (move.kind, *effects.involves) if effects else (move.kind,)


def initiative_modifier(rules: Ruleset, stats: Stats, move: Move, range_: Range) -> int:
    """The weapon that counts is the one for the range at the start of the round."""
    effects = effects_of(rules, move)
    armed = effects.strike if effects else move.kind is MoveKind.ATTACK
    weapon = rules.weapons[stats.melee if range_ is Range.MELEE else stats.missile]
    return (effects.initiative if effects else 0) + (weapon.initiative if armed else 0)


def legal_moves(fight: Fight, rules: Ruleset, actor: Combatant) -> list[Move]:
    """Casts are listed without a backup move."""
    if not actor.can_move(rules, fight.round):
        return []
    opponents = fight.opponents(actor)
    targets: list[int | None] = [None] if len(opponents) == 1 else [other.seat for other in opponents]
    candidates = [
        (move, fight.range_between(actor, opponent))
        for target, opponent in zip(targets, opponents, strict=True)
        for move in candidate_moves(rules, actor.stats.spells, actor.specs, target)
    ]
    candidates += [(move, Range.MELEE) for move in _UNTARGETED_MOVES]
    return [
        move
        for move, range_ in candidates
        if not _why_unavailable(fight, rules, actor, move, range_)
        and not (actor.lasting and actor.stopped_by(rules, fight.round, *move_kinds(rules, move)))
    ]


@ruleset_cache(maxsize=1024)
def candidate_moves(
    rules: Ruleset, spells: tuple[str, ...], specs: tuple[str, ...], target: int | None
) -> tuple[Move, ...]:
    """Every move that can be aimed at one opponent, whether or not it is legal now."""
    return (
        *(Move(kind, target=target) for kind in _TARGETED_KINDS),
        *(Move(MoveKind.ITEM, spec, target=target) for spec in dict.fromkeys(specs)),
        *(
            Move(MoveKind.CAST, key, power, target=target)
            for key in spells
            for power in range(1, rules.spells[key].most_power + 1)
        ),
    )


def why_blocked(fight: Fight, rules: Ruleset, actor: Combatant, *kinds: str) -> str | None:
    """Why the fighter cannot move this round, or cannot make one of these kinds of move."""
    name = actor.stats.name
    if not actor.standing:
        return f"{name} is out of this fight."
    if actor.recovers_in == fight.round:
        return f"{name} loses this round, recovering from a natural 1."
    if key := actor.stopped_by(rules, fight.round, *kinds):
        status = rules.statuses[key]
        what = "move" if status.loses_move else " or ".join(status.forbids)
        return f"{name} is {status.name.lower()} and cannot {what} this round."
    return None


def why_illegal(fight: Fight, rules: Ruleset, actor: Combatant, move: Move) -> str | None:
    """A message for the player, or `None` if the move is legal."""
    if reason := why_blocked(fight, rules, actor, move.kind):
        return reason
    if move.target is not None and move.target not in (other.seat for other in fight.opponents(actor)):
        return "Aim at an opponent who is still standing."
    range_ = fight.range_between(actor, fight.target(actor, move))
    return (
        _why_unavailable(fight, rules, actor, move, range_)
        or why_blocked(fight, rules, actor, *move_kinds(rules, move))
        or _why_not_backup(fight, rules, actor, move, range_)
    )


def _why_unavailable(fight: Fight, rules: Ruleset, actor: Combatant, move: Move, range_: Range) -> str | None:
    match move.kind:
        case MoveKind.CAST if actor.stats.spells:
            return _why_not_spell(rules, actor, move, range_)
        case MoveKind.ITEM:
            return _why_not_item(rules, actor, move, range_)
        case MoveKind.ATTACK:
            return _no_missiles(rules, actor, range_)
        case MoveKind.ADVANCE if range_ is Range.MELEE:
            return "You are already at melee range."
        case MoveKind.RETREAT if range_ is Range.MISSILE:
            return "You are already at missile range."
        case MoveKind.COUNT_MISSILES | MoveKind.COUNT_SPELL_POINTS if not fight.terms.classic:
            return "Counting is a move only in classic fights. Here, Status shows you both for free."
        case MoveKind.CAST | MoveKind.COUNT_SPELL_POINTS if not actor.stats.spells:
            return f"A {rules.classes[actor.stats.class_key].name} has no spells."
    return None


def _no_missiles(rules: Ruleset, actor: Combatant, range_: Range) -> str | None:
    if range_ is Range.MISSILE and not actor.missiles:
        return f"Your {rules.weapons[actor.stats.missile].name} has no missiles left. Advance to fight at melee."
    return None


def _why_not_spell(rules: Ruleset, actor: Combatant, move: Move, range_: Range) -> str | None:
    if move.key not in actor.stats.spells:
        return "You do not know that spell."
    spell = rules.spells[move.key]
    if not 1 <= move.power <= spell.most_power:
        return f"{spell.name} cannot be cast with that many points."
    if spell.cost * move.power > actor.sp:
        return f"{spell.name} needs {spell.cost * move.power} spell points up front, and you have too few."
    return _unmet_need(rules, actor, spell, range_)


def _why_not_item(rules: Ruleset, actor: Combatant, move: Move, range_: Range) -> str | None:
    if move.key not in actor.specs:
        return "You do not have that item."
    spec = rules.specs[move.key]
    if not spec.usable:
        return f"Your {spec.name} works by itself."
    return _unmet_need(rules, actor, rules.effects_of(spec), range_)


def _unmet_need(rules: Ruleset, actor: Combatant, effects: Effects, range_: Range) -> str | None:
    if effects.needs == "wounded" and actor.hp * 2 > actor.stats.hp:
        return f"{effects.name} works only once you are down to {actor.stats.hp // 2} hit points."
    if effects.strike:
        return _no_missiles(rules, actor, RANGE_AFTER[effects.step] if effects.step else range_)
    return None


def _why_not_backup(fight: Fight, rules: Ruleset, actor: Combatant, move: Move, range_: Range) -> str | None:
    if move.backup is None:
        return None
    if move.kind not in NEEDS_CAST_ROLL:
        return "Only a cast has a backup move."
    if move.backup.kind not in BACKUP_KINDS or move.backup.backup:
        return "A backup move is to attack, pass, count missiles or use an item."
    # Whether an attack is possible depends on the range when it is made.
    return None if move.backup.kind is MoveKind.ATTACK else _why_unavailable(fight, rules, actor, move.backup, range_)
