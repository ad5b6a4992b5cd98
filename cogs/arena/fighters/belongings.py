"""A fighter's gold and gear in words, for the sheet and the shop alike."""

from collections import Counter

from bot.arena.fighters.rules import Fighter
from bot.arena.rules.fighter import Build, kit_of, missiles_left
from bot.arena.rules.gear import missiles_missing
from bot.arena.rules.ruleset import Ruleset
from cogs.core.text import plain


def purse_text(fighter: Fighter) -> str:
    return f"**{fighter.debt} gp** in debt" if fighter.debt else f"**{fighter.gold} gp**"


def specs_text(rules: Ruleset, keys: tuple[str, ...]) -> str:
    counts = Counter(keys).items()
    return ", ".join(plain(rules.specs[key].name) + (f" ×{count}" if count > 1 else "") for key, count in counts)


def quiver_note(rules: Ruleset, build: Build) -> str:
    """A warning if the equipped missile weapon needs restocking."""
    if not missiles_missing(rules, build, build.missile):
        return ""
    weapon = rules.weapons[build.missile]
    if left := missiles_left(rules, build, build.missile):
        return f"⚠️ {plain(weapon.name)}: {left} of {weapon.missiles} left."
    _, kit = kit_of(rules, build)
    return f"⚠️ {plain(weapon.name)}: none left. You carry your {plain(rules.weapons[kit].name)} until you restock."
