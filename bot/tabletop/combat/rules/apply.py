"""Who may do what in a fight, and what comes of it."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple, assert_never

from bot.core.errors import Refusal
from bot.tabletop.combat.rules import actions as do
from bot.tabletop.combat.rules import attacks, conditions, damage, joining, turns
from bot.tabletop.combat.rules.context import Scene, names_of
from bot.tabletop.combat.rules.state import Combat, Combatant, Deed, Detail
from bot.tabletop.rules.options import Order, TableOptions
from bot.tabletop.rules.rolls import Rng

MAX_STORY_LENGTH = 120
_USES_UP_BUTTONS = do.Next | do.Back | do.Strike | do.AnswerHit | do.PickUp | do.Remove


class NotInTheFight(Refusal):
    def __init__(self) -> None:
        super().__init__("You are not in this fight. /combat join brings your character in.")


class Played(NamedTuple):
    combat: Combat
    deeds: list[Deed]
    ended_turn: bool


def play(before: Combat, actions: Sequence[do.Action], member: int | None, options: TableOptions, rng: Rng) -> Played:
    """`member` is a player, or `None` for the DM."""
    scene = Scene(combat := _copy(before), options, rng)
    for action in actions:
        _require_allowed(combat, action, member)
        if combat.hit and not isinstance(action, do.AnswerHit | do.AddCharacter):
            raise Refusal(f"First {combat[combat.hit.target].name} must parry or take the hit.")
        _perform(scene, action)
        combat.step += isinstance(action, _USES_UP_BUTTONS)
    combat.story = (combat.story + scene.deeds)[-MAX_STORY_LENGTH:]
    ended_turn = (combat.round, combat.turn) != (before.round, before.turn)
    if ended_turn:
        combat.step = max(combat.step, before.step + 1)
        combat.story, combat.earlier = [], combat.story or combat.earlier
    return Played(combat, scene.deeds, ended_turn)


def _copy(combat: Combat) -> Combat:
    """It shares the parts that never change, which are most of a large fight."""
    everyone = [*combat.combatants, *combat.cleared]
    frozen = [*combat.story, *combat.earlier, *(part for one in everyone for part in (one.profile, *one.conditions))]
    return deepcopy(combat, {id(part): part for part in frozen})


def require_control(combat: Combat, member: int, who: int) -> None:
    """A player acts only for their own character."""
    own = combat.played_by(member)
    if own is None:
        raise NotInTheFight
    if who != own.id:
        raise Refusal(f"You play {own.name}, and that is for {combat[who].name} to do.")


def _require_allowed(combat: Combat, action: do.Action, member: int | None) -> None:
    if member is None or (isinstance(action, do.AddCharacter) and action.player == member):
        return
    own = combat.played_by(member)
    if isinstance(action, do.DmOnly | do.AddCharacter):
        raise Refusal("Only this session's DM can do that.")
    if own is None:
        raise NotInTheFight
    if isinstance(action, do.Next) and own.id != combat.turn:
        raise Refusal("Only the DM, or whoever has the turn, can move on.")
    if isinstance(action, do.AnswerHit) and combat.hit and own.id != combat.hit.target:
        raise Refusal(f"That is for {combat[combat.hit.target].name} to answer.")
    if isinstance(action, do.SetAffinity) and any(combat[id_].player is None for id_ in action.targets):
        raise Refusal("Only this session's DM can change a monster's resistances.")
    who = action.who if isinstance(action, do.Own) else action.held_by if isinstance(action, do.Afflict) else None
    if who is not None:
        require_control(combat, member, who)


def _perform(scene: Scene, action: do.Action) -> None:
    combat = scene.combat

    def all_of(ids: list[int]) -> list[Combatant]:
        return [combat[id_] for id_ in ids]

    match action:
        case do.AddMonsters():
            joining.add_monsters(scene, action)
        case do.AddCharacter():
            joining.add_character(scene, action)
        case do.Remove(targets):
            joining.remove(scene, all_of(targets))
        case do.SetInitiative(targets, total):
            for one in all_of(targets):
                one.initiative = total
            scene.tell("🎲", f"{names_of(all_of(targets))}: initiative {total}.")
        case do.Next():
            turns.advance(scene)
        case do.Back():
            turns.step_back(scene)
        case do.Wield(who, weapon):
            _wield(combat[who], weapon)
        case do.PickUp(who):
            attacks.pick_up(scene, combat[who])
        case do.Strike():
            attacks.strike(scene, action)
            if action.ends_turn and not combat.hit:
                _end_turn_of(scene, action.who)
        case do.AnswerHit(parry):
            _answer(scene, parry)
        case do.DeathSave(who):
            _death_save(scene, combat[who])
        case do.Declare(who, declaration):
            turns.declare(scene, combat[who], declaration)
        case do.Harm():
            damage.harm(scene, action)
        case do.Heal():
            damage.heal(scene, action)
        case do.Afflict(targets, name, 0):
            conditions.lift(scene, all_of(targets), name)
        case do.Afflict(targets, name, rounds, held_by):
            conditions.afflict(scene, all_of(targets), name, rounds, combat.get(held_by))
        case do.Concentrate(who, spell):
            conditions.concentrate(scene, combat[who], spell)
        case do.SetAffinity(targets, damage_type, affinity):
            for one in all_of(targets):
                one.affinities[damage_type] = affinity
            detail = Detail(f"{affinity} to {damage_type}", any(one.player is None for one in all_of(targets)))
            scene.tell("🔰", f"{names_of(all_of(targets))}: a change of resistance.", detail)
        case _:
            assert_never(action)


def _wield(who: Combatant, weapon: str) -> None:
    if all(one.name != weapon for one in who.weapons):
        fate = "is broken" if weapon in who.broken else "lies on the ground" if weapon in who.dropped else "is gone"
        raise Refusal(f"The {weapon} of {who.name} {fate}.")
    who.wielding = weapon


def _answer(scene: Scene, parry: bool) -> None:
    combat = scene.combat
    if (hit := combat.hit) is None:
        raise Refusal("No hit is waiting for an answer.")
    attacks.answer(scene, hit, parries=parry)
    if hit.ends_turn:
        _end_turn_of(scene, hit.attacker)
    # An attack out of order, such as the DM's while all declare, sets no round going.
    if combat.order is Order.DECLARED and (who := combat.get(combat.turn)) and who.declared and who.declared.target:
        turns.resolve(scene)


def _death_save(scene: Scene, who: Combatant) -> None:
    """It is all that one who stays down can do, so it ends their turn."""
    combat = scene.combat
    if not (who.owes_death_save(combat.round) and (combat.turn == who.id or combat.is_declaring)):
        raise Refusal(f"{who.name} has no death save to make just now.")
    damage.death_save(scene, who)
    if not who.is_up:
        _end_turn_of(scene, who.id)


def _end_turn_of(scene: Scene, id_: int) -> None:
    if scene.combat.turn == id_ and any(map(turns.has_turns, scene.combat.combatants)):
        turns.advance(scene)
