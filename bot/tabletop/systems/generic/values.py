"""A generic sheet's numbers, dice and counters. What it leaves out is derived as in the fifth edition."""

import re
from dataclasses import replace

from bot.core.errors import Refusal
from bot.tabletop.rules.abilities import SKILLS, Ability
from bot.tabletop.rules.profile import Attack, Profile
from bot.tabletop.rules.rolls import MAX_STAT_BLOCK_DICE
from bot.tabletop.rules.sheet import Block, Bonus, Counter, Sheet

SLOT_NAMES = {level: f"Level {level} slots" for level in range(1, 10)}
MAX_SIDES = 100
MAX_TERMS = 5
MAX_NUMBER = 9_999
_TERM = r"(?:[0-9]{0,9}d[0-9]{1,9}|[0-9]{1,9})"
_SUM = re.compile(rf"{_TERM}(?:[+-]{_TERM})*")


def modifier(score: int) -> int:
    return (score - 10) // 2


def generic_profile(sheet: Sheet) -> Profile:
    block = sheet.block or Block()
    modifiers = {ability: modifier(score) for ability, score in sheet.scores.items()}
    proficiency = proficiency_of(block)

    def total(bonus: Bonus, ability: Ability) -> int:
        if isinstance(bonus, int):
            return bonus
        return modifiers[ability] + proficiency * (2 if bonus == "expertise" else 1)

    strength, dexterity = modifiers[Ability.STR], modifiers[Ability.DEX]
    unarmed = Attack("Unarmed strike", strength + proficiency, str(max(1 + strength, 1)), "bludgeoning")
    return Profile(
        tirae=False,
        level=_level(block),
        max_hp=block.max_hp or _default_hp(block, modifiers[Ability.CON]),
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
    return block.level or dice_count(block.hp_dice) or 1


def _default_hp(block: Block, constitution: int) -> int:
    if block.hp_dice:
        return max(average_roll(block.hp_dice), 1)
    # A d8 class: the whole die at first level, and 5 at each one after.
    return max(8 + constitution, 1) + (_level(block) - 1) * max(5 + constitution, 1)


def counters_of(sheet: Sheet) -> tuple[Counter, ...]:
    return sheet.block.counters if sheet.block else ()


def slots_left(sheet: Sheet) -> dict[int, int]:
    """By spell level, for each level at which the sheet has slots, spent or not."""
    left = {counter.name: counter.left for counter in counters_of(sheet)}
    return {level: left[name] for level, name in SLOT_NAMES.items() if name in left}


def spend_slot(sheet: Sheet, level: int) -> Sheet:
    slots = slots_left(sheet)
    if level not in slots:
        raise Refusal(f"That sheet has no level {level} slots. /character edit adds them, as in “slots 4/2”.")
    if not slots[level]:
        raise Refusal(f"No level {level} slot is left. /character rest brings them back.")
    return with_left(sheet, SLOT_NAMES[level], slots[level] - 1)


def with_left(sheet: Sheet, name: str, left: int) -> Sheet:
    """`left` is clamped to the counter's range."""
    if sheet.block is None:
        return sheet
    counters = (
        replace(each, left=min(max(left, 0), each.most)) if each.name == name else each for each in sheet.block.counters
    )
    return replace(sheet, block=replace(sheet.block, counters=tuple(counters)))


def rested(sheet: Sheet) -> Sheet:
    """After a long rest: all hit points, and every counter full."""
    for counter in counters_of(sheet):
        sheet = with_left(sheet, counter.name, counter.most)
    return replace(sheet, wounds=0)


def normalised_dice(text: str) -> str:
    """The canonical spelling of a sum such as 2d6 + 3. Refuses dice too many to roll for a whole horde."""
    packed = "".join(text.lower().split())
    if not _SUM.fullmatch(packed) or re.search(r"[0-9]\s+[0-9]", text):
        raise Refusal("Write dice and numbers only, as in 1d8+3.")
    terms = _dice_terms(packed)
    dice = [(count, sides) for _, count, sides in terms if sides is not None]
    if not all(count and 1 <= sides <= MAX_SIDES for count, sides in dice) or dice_count(packed) > MAX_STAT_BLOCK_DICE:
        raise Refusal(f"A roll takes 1 to {MAX_STAT_BLOCK_DICE} dice, of 1 to {MAX_SIDES} sides.")
    if len(terms) > MAX_TERMS or any(count > MAX_NUMBER for _, count, _ in terms):
        raise Refusal(f"A roll adds at most {MAX_TERMS} parts, and no number over {MAX_NUMBER:,}.")
    parts = (f"{sign} {count}{f'd{sides}' if sides else ''}" for sign, count, sides in terms)
    return " ".join(parts).removeprefix("+ ")


def dice_count(dice: str) -> int:
    return sum(count for _, count, sides in _dice_terms(dice) if sides)


def average_roll(dice: str) -> int:
    """Rounded down, as stat blocks print it."""
    return sum(int(f"{sign}{count}") * ((sides or 1) + 1) for sign, count, sides in _dice_terms(dice)) // 2


def _dice_terms(dice: str) -> list[tuple[str, int, int | None]]:
    found = re.findall(r"([+-]?)(?=[0-9d])([0-9]*)(?:d([0-9]+))?", dice.replace(" ", ""))
    return [(sign or "+", int(count or 1), int(sides) if sides else None) for sign, count, sides in found]
