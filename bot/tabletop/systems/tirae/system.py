"""The Tirae house rules as a `GameSystem`."""

from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.profile import Profile
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.protocol import Fall, GameSystem
from bot.tabletop.systems.tirae import experience, values


class Tirae(GameSystem):
    abilities = (Ability.STR, Ability.CON, Ability.DEX, Ability.INT, Ability.WIS, Ability.CHA)
    check_die = 6
    has_critical_hits = False
    has_negative_hp = True
    xp_per_gold = 1

    def modifier(self, score: int) -> int:
        return values.modifier(score)

    def profile(self, sheet: Sheet) -> Profile:
        modifiers = {ability: values.modifier(score) for ability, score in sheet.scores.items()}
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

    def next_level_xp(self, sheet: Sheet) -> int | None:
        return experience.next_level_at(sheet)

    def fall(self, hp: int, max_hp: int, *, is_monster: bool) -> Fall:
        return Fall.UNCONSCIOUS if hp == 0 else Fall.SAVE_OR_BLEED


TIRAE = Tirae()
