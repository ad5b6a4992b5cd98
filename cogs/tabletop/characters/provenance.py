"""What a DM needs in order to trust a sheet, of either kind."""

from bot.tabletop.rules.sheet import Character, Origin
from cogs.core.text import plain


def provenance(character: Character) -> str:
    rolled = f"Rolled <t:{character.rolled_at}:f>"
    method = "" if character.sheet.species else f" ({plain(character.sheet.method)})"
    match character.sheet.origin:
        case Origin.ROLLED:
            return f"{rolled}{method}\n{roll_counts(character)}"
        case Origin.REARRANGED:
            return f"{rolled}{method}, then **rearranged**\n{roll_counts(character)}"
        case Origin.EDITED:
            return f"Scores **edited** since they were rolled\n{roll_counts(character)}"
        case Origin.TYPED:
            return "Scores **typed in**, not rolled here"
        case Origin.IMPORTED:
            return "Sheet **imported** from a file, not rolled here"


def roll_counts(character: Character) -> str:
    others = f"\nRolls under other names: **{character.other_rolls}**" if character.other_rolls else ""
    return f"Rerolls: **{character.rerolls}**{others}"
