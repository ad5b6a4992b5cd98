"""Experience, and the levels that it earns."""

from dataclasses import replace

from bot.core.errors import Refusal
from bot.tabletop.rules.career import MAX_LEVEL
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.scores import Species
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.tirae.values import career_of, hp, max_hp, roll_hit_dice, species_of

_COST_A_LEVEL = {Species.HUMAN: 1000, Species.LIZARDFOLK: 1500, Species.ELF: 2000}


def next_level_at(sheet: Sheet) -> int | None:
    """The total at which the next level is earned. None at the highest level."""
    level = career_of(sheet).level
    if level >= MAX_LEVEL:
        return None
    return _COST_A_LEVEL[species_of(sheet)] * sum(range(level + 1))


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
    risen = replace(sheet, tirae=replace(career, level=level, hit_dice=roll_hit_dice(sheet, level, rng)))
    # The new roll may be lower than the old, but it fells nobody and sinks the fallen no further.
    return replace(risen, wounds=min(sheet.wounds, max_hp(risen) - min(hp(sheet), 1)))
