"""The numbers on a sheet that a roll can name, as in 1d20 + @str."""

from bot.tabletop.rules.abilities import Ability, modifier
from bot.tabletop.rules.sheet import Sheet

SHORT_NAMES = tuple(ability.value for ability in Ability)
_LONG_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
NAMES = SHORT_NAMES + _LONG_NAMES


def stat(sheet: Sheet, name: str) -> int:
    """`name` is one of `NAMES`."""
    return modifier(sheet.scores[Ability(name[:3])], sheet.species)
