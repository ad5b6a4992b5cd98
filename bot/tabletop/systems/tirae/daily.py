"""Daily spells: one a level, and always more of a lower level than of a higher.

That is a limit and not a table. At level 3 it allows three first-level spells, or two and one of the second level.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import count, takewhile

from bot.tabletop.rules.sheet import Sheet
from bot.tabletop.systems.tirae.values import level_in


def caster_level(sheet: Sheet) -> int:
    return level_in(sheet, "divination") or level_in(sheet, "shamanism")


def fits(spell_levels: Sequence[int], caster: int) -> bool:
    """Whether some lawful day holds all of these."""
    wanted = Counter(spell_levels)
    needed = total = 0
    for level in range(max(wanted, default=0), 0, -1):
        needed = max(wanted[level], needed + 1)
        total += needed
    return total <= caster


def highest_spell_level(caster: int) -> int:
    return len(list(takewhile(lambda level: fits([level], caster), count(1))))


def room(spell_levels: Sequence[int], caster: int) -> dict[int, int]:
    """By level, how many more would fit if nothing else were added."""
    return {
        level: sum(fits([*spell_levels, *[level] * more], caster) for more in range(1, caster + 1))
        for level in range(1, highest_spell_level(caster) + 1)
    }
