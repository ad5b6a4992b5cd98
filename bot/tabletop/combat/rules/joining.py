"""Coming into a fight, and leaving it."""

from bot.core.errors import Refusal
from bot.tabletop.combat.rules.actions import AddCharacter, AddMonsters
from bot.tabletop.combat.rules.conditions import end_concentration
from bot.tabletop.combat.rules.context import Scene, about, names_of
from bot.tabletop.combat.rules.damage import revive
from bot.tabletop.combat.rules.state import MAX_COMBATANTS, Combat, Combatant, Detail, Fate
from bot.tabletop.combat.rules.turns import advance
from bot.tabletop.rules.options import Order
from bot.tabletop.rules.profile import Profile
from bot.tabletop.rules.rolls import MAX_STAT_BLOCK_DICE, amount, d20, limited


def add_monsters(scene: Scene, action: AddMonsters) -> None:
    """Those that come together share an initiative, and each rolls its own hit points."""
    combat, profile = scene.combat, action.profile
    _require_room(combat, action.number)
    _number_the_first(combat, action.kind)
    (initiative, working), added = _initiative(scene, profile, action.initiative), []
    die = limited(scene.rng, MAX_STAT_BLOCK_DICE * MAX_COMBATANTS)  # Rerolls can take far more dice than were written.
    for _ in range(action.number):
        hp = max(amount(profile.hp_dice, die).total, 1) if profile.hp_dice else profile.max_hp
        name = _free_name(combat, action.kind, numbered=action.number > 1)
        added.append(Combatant(_new_id(combat), name, action.kind, profile, hp, hp, initiative, action.friendly))
        added[-1].parries = action.parries
        combat.combatants.append(added[-1])
    scene.tell("➕", f"Into the fight: {names_of(added)}.", *(Detail(each, of_a_monster=True) for each in working))


def add_character(scene: Scene, action: AddCharacter) -> None:
    combat, profile = scene.combat, action.profile
    if already := combat.played_by(action.player):
        raise Refusal(f"{already.name} is in this fight already, and a player has one character in it.")
    _require_room(combat, 1)
    (initiative, working), name = _initiative(scene, profile, action.initiative), _free_name(combat, action.name)
    one = Combatant(_new_id(combat), name, name, profile, 1, 1, initiative, True, action.player, action.character_id)
    follow_sheet(one, profile, action.wounds)
    combat.combatants.append(one)
    scene.tell("➕", f"Into the fight: {name}.", *(about(one, each) for each in working))


def follow_sheet(one: Combatant, profile: Profile, wounds: int) -> None:
    """A character's sheet has the last word, so a rest or a new weapon counts at once."""
    one.profile, one.max_hp = profile, profile.max_hp
    one.hp = profile.max_hp - wounds if profile.tirae else max(profile.max_hp - wounds, 0)
    if one.hp > 0:
        revive(one)
    elif one.is_up:
        one.fate = Fate.STABLE


def remove(scene: Scene, leavers: list[Combatant]) -> None:
    combat = scene.combat
    scene.tell("➖", f"Out of the fight: {names_of(leavers)}.")
    combat.cleared += [one for one in leavers if one.fate is Fate.DEAD and not one.friendly]
    for one in leavers:
        end_concentration(scene, one)
        one.fate = Fate.DEAD
    if combat.get(combat.turn) in leavers:
        if any(one.is_up for one in combat.combatants):
            advance(scene)
        else:
            combat.turn, combat.resolving = None, []
    combat.combatants = [one for one in combat.combatants if one not in leavers]


def _initiative(scene: Scene, profile: Profile, given: int | None) -> tuple[int, list[str]]:
    """With its working, if it was rolled."""
    if given is not None or scene.combat.order is Order.DECLARED:
        return given or 0, []
    rolled = d20(profile.initiative, scene.rng)
    return rolled.total, [f"initiative {rolled.working}"]


def _require_room(combat: Combat, more: int) -> None:
    if len(combat.combatants) + more > MAX_COMBATANTS:
        raise Refusal(
            f"A fight has room for {MAX_COMBATANTS}, and this one has {len(combat.combatants)}. "
            "Clear away the fallen with /combat remove."
        )


def _new_id(combat: Combat) -> int:
    combat.numbered += 1
    return combat.numbered


def _number_the_first(combat: Combat, kind: str) -> None:
    """A lone Goblin becomes Goblin 1 when more come, so that "goblin 1-3" takes it in."""
    by_name = {one.name.casefold(): one for one in combat.combatants}
    lone = by_name.get(kind.casefold())
    if lone and lone.player is None and lone.name == lone.kind and f"{kind} 1".casefold() not in by_name:
        lone.name += " 1"


def _free_name(combat: Combat, kind: str, *, numbered: bool = False) -> str:
    taken = {one.name.casefold() for one in combat.combatants}
    namesakes = sum(one.kind.casefold() == kind.casefold() for one in combat.combatants)
    if not (numbered or namesakes or kind.casefold() in taken):
        return kind
    number = namesakes + 1
    while f"{kind} {number}".casefold() in taken:
        number += 1
    return f"{kind} {number}"
