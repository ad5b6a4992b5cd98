"""The two orders of play: by initiative, or Tirae's, in which all declare and then the round resolves."""

from bot.core.errors import Refusal
from bot.tabletop.combat.rules.actions import Strike
from bot.tabletop.combat.rules.attacks import hindrance, strike
from bot.tabletop.combat.rules.conditions import expire
from bot.tabletop.combat.rules.context import Scene
from bot.tabletop.combat.rules.damage import death_save, kill
from bot.tabletop.combat.rules.state import Combatant, Declaration, Fate, Intent
from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.options import Order
from bot.tabletop.rules.profile import Reach

_SPEEDS = (Intent.QUICK, *Reach, Intent.MAGIC)


def advance(scene: Scene) -> None:
    combat = scene.combat
    if not any(map(has_turns, combat.combatants)):
        raise Refusal("Nobody here can act. Add monsters with /combat add, or end the fight with /combat end.")
    for one in combat.in_order:
        # Nobody escapes a death save by not pressing.
        if one.owes_death_save(combat.round) and (combat.turn == one.id or combat.is_declaring):
            death_save(scene, one)
    if combat.order is Order.INITIATIVE:
        _next_turn(scene)
    elif not combat.round:
        _begin_round(scene)
    else:
        if combat.is_declaring:
            _line_up(scene)
        resolve(scene)


def step_back(scene: Scene) -> None:
    """Only the marker moves."""
    combat = scene.combat
    if combat.order is Order.DECLARED:
        raise Refusal("A declared round has no turns to go back through. Undo takes back the last action.")
    earlier = [one for one in combat.in_order if has_turns(one) and combat.has_had_turn(one)]
    if not earlier and combat.round > 1:
        combat.round -= 1
        earlier = list(filter(has_turns, combat.in_order))
    if not earlier:
        raise Refusal("There is no earlier turn.")
    combat.turn = earlier[-1].id


def declare(scene: Scene, who: Combatant, declaration: Declaration) -> None:
    combat = scene.combat
    if not combat.is_declaring:
        raise Refusal("This is not the time to declare. That is at the start of each round, in Tirae's order.")
    reason = hindrance(combat.round, who)
    if reason and (declaration.intent is Intent.ATTACK or not who.is_up):
        raise Refusal(reason)
    if declaration.target is not None and (
        combat[declaration.target].fate is Fate.DEAD or declaration.target == who.id
    ):
        raise Refusal("Choose someone else to attack.")
    who.declared = declaration


def resolve(scene: Scene) -> None:
    """Plays a declared round on, until a parry is offered or an action needs the DM."""
    combat = scene.combat
    while combat.resolving and not combat.hit:
        who = combat.get(combat.resolving.pop(0))
        if who is None or who.declared is None or not who.is_up:
            continue
        combat.turn = who.id
        if who.declared.intent is not Intent.ATTACK:
            sign = "✨" if who.declared.intent is Intent.MAGIC else "🏃"
            scene.tell(sign, f"{who.name} acts: {_words(who.declared)}.", author=who.declared.author)
            return
        target = combat.get(who.declared.target)
        if reason := hindrance(combat.round, who):
            scene.tell("💤", reason)
        elif target is None or target.fate is Fate.DEAD or not (target.is_up or target.id in combat.helpless):
            scene.tell("💤", f"The target of {who.name} is already down.")
        else:
            strike(scene, Strike(who.id, target.id))
    if not combat.hit:
        _begin_round(scene)


def _words(declaration: Declaration) -> str:
    return declaration.words or ("magic" if declaration.intent is Intent.MAGIC else "something quick")


def has_turns(one: Combatant) -> bool:
    return one.fate in (Fate.UP, Fate.DYING, Fate.BLEEDING)


def _next_turn(scene: Scene) -> None:
    combat = scene.combat
    ids = [one.id for one in combat.in_order]
    later = ids[ids.index(combat.turn) + 1 :] if combat.turn in ids else []
    combat.turn = next((id_ for id_ in later if has_turns(combat[id_])), None)
    if combat.turn is None:
        _begin_round(scene)
        combat.turn = next((one.id for one in combat.in_order if has_turns(one)), None)
    expire(scene)


def _begin_round(scene: Scene) -> None:
    combat = scene.combat
    for one in combat.combatants:
        one.declared = None
        if one.fate is Fate.BLEEDING and one.dies_in <= combat.round:
            kill(scene, one, "bleeds to death")
    combat.round, combat.turn = combat.round + 1, None
    expire(scene)


def _line_up(scene: Scene) -> None:
    """By speed, and then by d6 plus dexterity. Lost initiative comes after all that."""
    combat, keys = scene.combat, {}
    combat.helpless = [one.id for one in combat.combatants if not one.is_up]
    for one in combat.in_order:
        one.declared = one.declared or _by_default(scene, one)
        if one.declared:
            attacks = one.declared.intent is Intent.ATTACK and one.weapons
            speed, dexterity = (
                one.weapons[0].reach if attacks else one.declared.intent,
                one.profile.modifiers[Ability.DEX],
            )
            place = _SPEEDS.index(speed) if speed in _SPEEDS else 0
            keys[one.id] = (combat.round in one.slow_in, place, -scene.rng(6) - dexterity, -dexterity, one.id)
    combat.resolving = sorted(keys, key=keys.__getitem__)


def _by_default(scene: Scene, one: Combatant) -> Declaration | None:
    """Whoever says nothing fights on. A monster with no target picks one by the dice."""
    opponents = [each.id for each in scene.combat.opponents(one)]
    if hindrance(scene.combat.round, one) or one.attacked_in == scene.combat.round or not opponents:
        return None
    if one.last_target in opponents:
        return Declaration(Intent.ATTACK, one.last_target)
    if one.player is not None:
        return None
    return Declaration(Intent.ATTACK, opponents[scene.rng(len(opponents)) - 1 if opponents[1:] else 0])
