"""Nights of rest: healing, study, and a new day's magic."""

from dataclasses import replace
from enum import StrEnum

from bot.tabletop.rules.career import Day
from bot.tabletop.rules.rolls import Rng
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.tirae.divining import after_a_day_of_study
from bot.tabletop.systems.tirae.values import career_of, hp


class Care(StrEnum):
    """Either lets one below 0 heal."""

    HEALER = "healer"
    SPELL = "spell"
    """A shaman's Healing, which gives d6 a night."""


def rested(sheet: Sheet, nights: int, care: Care | None, rng: Rng) -> tuple[Sheet, list[int]]:
    """With the dice of a Healing spell, if there were any."""
    career, wounds, faces = replace(career_of(sheet), today=Day()), sheet.wounds, []
    mends = care is not None or hp(sheet) >= 0
    for _ in range(nights):
        career = after_a_day_of_study(career)
        if wounds and care is Care.SPELL:
            faces.append(rng(6))
            wounds = max(wounds - faces[-1], 0)
        elif wounds and mends:
            wounds -= 1
    return replace(sheet, wounds=wounds, tirae=career), faces
