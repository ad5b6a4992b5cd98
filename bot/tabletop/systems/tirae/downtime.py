"""Between adventures: gaining levels, and nights of rest."""

from dataclasses import replace

from bot.core.errors import Refusal
from bot.tabletop.rules.career import MAX_LEVEL, Day
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.scores import Species
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.protocol import Care, Rested
from bot.tabletop.systems.tirae.magic import after_a_day_of_study
from bot.tabletop.systems.tirae.values import career_of, hp, max_hp, roll_hit_dice, species_of

_XP_PER_LEVEL = {Species.HUMAN: 1000, Species.LIZARDFOLK: 1500, Species.ELF: 2000}


def next_level_at(sheet: Sheet) -> int | None:
    """The total at which the next level is earned. None at the highest level."""
    level = career_of(sheet).level
    if level >= MAX_LEVEL:
        return None
    return _XP_PER_LEVEL[species_of(sheet)] * sum(range(level + 1))


def levelled(sheet: Sheet, rng: Rng) -> Sheet:
    needed, career = next_level_at(sheet), career_of(sheet)
    if needed is None:
        raise Refusal(f"Level {MAX_LEVEL} is the highest.")
    if sheet.xp < needed:
        raise Refusal(
            f"Level {career.level + 1} comes at {needed:,} experience. "
            f"You have {sheet.xp:,}, so {needed - sheet.xp:,} to go."
        )
    level = career.level + 1
    raised = replace(sheet, tirae=replace(career, level=level, hit_dice=roll_hit_dice(sheet, level, rng)))
    # The new roll may be lower than the old. Keep at least 1 hit point, or as many as before if already down.
    return replace(raised, wounds=min(sheet.wounds, max_hp(raised) - min(hp(sheet), 1)))


def rested(sheet: Sheet, nights: int, care: Care | None, rng: Rng) -> Rested:
    """A night heals 1, or d6 under a Healing spell. Below 0 hit points it heals nothing without care."""
    career, wounds, faces = replace(career_of(sheet), today=Day()), sheet.wounds, []
    heals = care is not None or hp(sheet) >= 0
    for _ in range(nights):
        career = after_a_day_of_study(career)
        if wounds and care is Care.SPELL:
            faces.append(rng(6))
            wounds = max(wounds - faces[-1], 0)
        elif wounds and heals:
            wounds -= 1
    return Rested(replace(sheet, wounds=wounds, tirae=career), tuple(faces))
