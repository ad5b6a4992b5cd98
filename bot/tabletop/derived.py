"""A sheet's numbers as the table uses them."""

from bot.tabletop.abilities import Ability, modifier
from bot.tabletop.generic.numbers import generic_profile
from bot.tabletop.profile import Profile
from bot.tabletop.sheet import Sheet
from bot.tabletop.tirae import values


def profile_of(sheet: Sheet) -> Profile:
    return _tirae_profile(sheet) if sheet.species else generic_profile(sheet)


def _tirae_profile(sheet: Sheet) -> Profile:
    modifiers = {ability: modifier(score, sheet.species) for ability, score in sheet.scores.items()}
    return Profile(
        tirae=True,
        level=values.career_of(sheet).level,
        max_hp=values.max_hp(sheet),
        defense=values.defense(sheet).total,
        modifiers=modifiers,
        initiative=modifiers[Ability.DEX],
        saves={name: save.total for name, save in values.saves(sheet).items()},
        attacks=values.attacks(sheet),
    )
