"""Damage, healing, and what happens at 0 hit points."""

from bot.tabletop.combat.rules.actions import Harm, Heal
from bot.tabletop.combat.rules.conditions import end_concentration
from bot.tabletop.combat.rules.context import Scene, about, names_of
from bot.tabletop.combat.rules.state import Affinity, Combatant, Detail, Fate
from bot.tabletop.rules.rolls import amount

BLEEDING_SAVE = CONCENTRATION_SAVE = DEATH_SAVE = 10
DEATH_SAVES = 3


def harm(scene: Scene, action: Harm) -> None:
    """The damage is rolled once, and each target saves by itself."""
    rolled = amount(action.amount, scene.rng)
    details = [Detail(rolled.working)] if rolled.working != str(rolled.total) else []
    for target in map(scene.combat.__getitem__, action.targets):
        damage, saving = rolled.total, ""
        if action.save:
            saved, detail = scene.save(target, action.save, action.difficulty)
            damage = damage if not saved else damage // 2 if action.halves else 0
            saving, details = "saves, and " if saved else "fails the save, and ", [*details, detail]
        damage, words = apply_resistance(target, damage, action.damage_type)
        scene.tell("💥", f"{target.name} {saving}takes {words}.", *details)
        wound(scene, target, damage)
        details = []


def apply_resistance(target: Combatant, damage: int, damage_type: str) -> tuple[int, str]:
    """After resistance and the like, as a number and in words."""
    affinity = target.affinity(damage_type) if damage else Affinity.NORMAL  # Or 0 would test for one at no cost.
    damage = {Affinity.RESISTANT: damage // 2, Affinity.IMMUNE: 0, Affinity.VULNERABLE: 2 * damage}.get(
        affinity, damage
    )
    return damage, f"{damage} {damage_type or 'damage'}" + ("" if affinity is Affinity.NORMAL else f" ({affinity})")


def wound(scene: Scene, target: Combatant, damage: int, *, critical: bool = False) -> None:
    if not damage or target.fate is Fate.DEAD:
        return
    absorbed = min(target.temp_hp, damage)
    target.temp_hp -= absorbed
    target.hp -= damage - absorbed
    if target.hp > 0:
        _check_concentration(scene, target, damage)
    elif damage > absorbed:
        _fall(scene, target, critical)


def kill(scene: Scene, target: Combatant, words: str) -> None:
    target.fate, target.conditions = Fate.DEAD, []
    scene.tell("💀", f"{target.name} {words}.")
    end_concentration(scene, target)


def heal(scene: Scene, action: Heal) -> None:
    """What is told is the roll, since what fitted would give away a monster's wounds. Healing 0 only stabilises."""
    rolled, targets = amount(action.amount, scene.rng), [scene.combat[id_] for id_ in action.targets]
    what = "temporary hit points" if action.temporary else "healing"
    details = [Detail(rolled.working)] if rolled.working != str(rolled.total) else []
    scene.tell("💚", f"{names_of(targets)}: {rolled.total} {what}.", *details)
    for target in targets:
        if action.temporary:
            target.temp_hp = max(target.temp_hp, rolled.total)
            continue
        target.hp = min(target.hp + rolled.total, target.max_hp)
        if target.hp > 0 and not target.is_up:
            revive(target)
            scene.tell("🌅", f"{target.name} is up again.")
        elif target.fate in (Fate.DYING, Fate.BLEEDING):
            _stabilise(scene, target)


def revive(target: Combatant) -> None:
    target.fate, target.successes, target.failures = Fate.UP, 0, 0


def death_save(scene: Scene, who: Combatant) -> None:
    face, who.saved_in = scene.rng(20), scene.combat.round
    if face == 20:
        who.hp = 1
        revive(who)
        scene.tell("🌅", f"{who.name} rolls a natural 20 on the death save, and is up with 1 hit point.")
        return
    scene.tell("🎲", f"{who.name} {'makes' if face >= DEATH_SAVE else 'fails'} the death save with a {face}.")
    who.successes += face >= DEATH_SAVE
    _fail(scene, who, 2 if face == 1 else face < DEATH_SAVE)
    if who.successes == DEATH_SAVES:
        _stabilise(scene, who)


def _check_concentration(scene: Scene, who: Combatant, damage: int) -> None:
    if who.concentration:
        held, detail = scene.save(who, "con", max(CONCENTRATION_SAVE, damage // 2))
        scene.tell("🧠", f"{who.name} {'keeps' if held else 'loses'} concentration.", detail)
        if not held:
            end_concentration(scene, who)


def _fall(scene: Scene, target: Combatant, critical: bool) -> None:
    if target.profile.tirae:
        _fall_in_tirae(scene, target)
    else:
        excess, target.hp = -target.hp, 0
        if target.player is None:
            kill(scene, target, "falls")
        elif excess >= target.max_hp:
            kill(scene, target, "is killed outright")
        elif target.is_up:
            target.fate = Fate.DYING
            if scene.combat.turn == target.id:
                target.saved_in = scene.combat.round  # The first save comes with the next turn.
            scene.tell("🩸", f"{target.name} falls, and is dying.")
        else:
            target.fate = Fate.DYING
            scene.tell("🩸", f"That is {'two failed death saves' if critical else 'a failed death save'}.")
            _fail(scene, target, 2 if critical else 1)
    end_concentration(scene, target)


def _fall_in_tirae(scene: Scene, target: Combatant) -> None:
    if target.hp == 0:
        target.fate = Fate.STABLE
        scene.tell("😵", f"{target.name} is unconscious.")
    elif target.fate is not Fate.BLEEDING:
        saved, detail = scene.save(target, "fortitude", BLEEDING_SAVE)
        target.fate, target.dies_in = Fate.STABLE if saved else Fate.BLEEDING, scene.combat.round + 1
        outlook = "lives, but needs a healer" if saved else "will bleed to death by the end of next round"
        scene.tell("🩸", f"{target.name} falls, and {outlook}.", detail, about(target, f"{target.hp} hp"))


def _fail(scene: Scene, who: Combatant, failures: int) -> None:
    who.failures += failures
    if who.failures >= DEATH_SAVES:
        kill(scene, who, "dies")


def _stabilise(scene: Scene, who: Combatant) -> None:
    who.fate, who.successes, who.failures = Fate.STABLE, 0, 0
    scene.tell("🩹", f"{who.name} is stable.")
