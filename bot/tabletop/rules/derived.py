"""A sheet's numbers as the table uses them."""

from bot.tabletop.rules.abilities import Ability, modifier
from bot.tabletop.rules.profile import Profile
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.generic.numbers import generic_profile
from bot.tabletop.systems.tirae import values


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
