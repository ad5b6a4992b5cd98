"""The rules for a sheet of any d20 game. Where games differ, they follow the fifth edition."""

from bot.tabletop.rules.abilities import Ability
from bot.tabletop.rules.profile import Profile
from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.generic.numbers import generic_profile, modifier
from bot.tabletop.systems.protocol import Fall, GameSystem


class Generic(GameSystem):
    abilities = tuple(Ability)
    check_die = 20
    has_critical_hits = True
    has_negative_hp = False
    xp_per_gold = 0

    def modifier(self, score: int) -> int:
        return modifier(score)

    def profile(self, sheet: Sheet) -> Profile:
        return generic_profile(sheet)

    def next_level_xp(self, sheet: Sheet) -> None:
        """The owner sets the level by hand."""

    def fall(self, hp: int, max_hp: int, *, is_monster: bool) -> Fall:
        if is_monster:
            return Fall.DEAD
        return Fall.KILLED_OUTRIGHT if -hp >= max_hp else Fall.DEATH_SAVES


GENERIC = Generic()
