"""A generic sheet's numbers, with what it leaves out worked out as the fifth edition would."""

from bot.tabletop.rules.abilities import SKILLS, Ability
from bot.tabletop.rules.profile import Attack, Profile
from bot.tabletop.rules.sheet import Block, Bonus, Sheet
from bot.tabletop.systems.generic import plain_dice


def modifier(score: int) -> int:
    return (score - 10) // 2


def generic_profile(sheet: Sheet) -> Profile:
    block = sheet.block or Block()
    modifiers = {ability: modifier(score) for ability, score in sheet.scores.items()}
    proficiency = proficiency_of(block)

    def total(bonus: Bonus, ability: Ability) -> int:
        return (
            modifiers[ability] + proficiency * (2 if bonus == "expertise" else 1) if isinstance(bonus, str) else bonus
        )

    strength, dexterity = modifiers[Ability.STR], modifiers[Ability.DEX]
    unarmed = Attack("Unarmed strike", strength + proficiency, str(max(1 + strength, 1)), "bludgeoning")
    return Profile(
        tirae=False,
        level=_level(block),
        max_hp=block.max_hp or _usual_hp(block, modifiers[Ability.CON]),
        defense=10 + dexterity if block.defense is None else block.defense,
        modifiers=modifiers,
        initiative=dexterity if block.initiative is None else block.initiative,
        saves={ability.value: total(bonus, ability) for ability, bonus in block.saves.items()},
        skills={
            name: bonus if isinstance(bonus, int) else total(bonus, SKILLS[name])
            for name, bonus in block.skills.items()
        },
        attacks=block.attacks or (unarmed,),
        hp_dice=block.hp_dice,
        resists=block.resists,
        immune=block.immune,
        vulnerable=block.vulnerable,
    )


def proficiency_of(block: Block) -> int:
    return proficiency_at(_level(block)) if block.proficiency is None else block.proficiency


def proficiency_at(level_or_challenge: int) -> int:
    return 2 + (min(max(level_or_challenge, 1), 30) - 1) // 4


def _level(block: Block) -> int:
    return block.level or plain_dice.count_of(block.hp_dice) or 1


def _usual_hp(block: Block, constitution: int) -> int:
    if block.hp_dice:
        return max(plain_dice.average(block.hp_dice), 1)
    # A d8 class: the whole die at first level, and 5 at each one after.
    return max(8 + constitution, 1) + (_level(block) - 1) * max(5 + constitution, 1)
