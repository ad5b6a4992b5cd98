"""The skills of the fifth edition, and the ability behind each."""

from bot.tabletop.rules.abilities import Ability

SKILLS: dict[str, Ability] = {
    "acrobatics": Ability.DEX,
    "animal handling": Ability.WIS,
    "arcana": Ability.INT,
    "athletics": Ability.STR,
    "deception": Ability.CHA,
    "history": Ability.INT,
    "insight": Ability.WIS,
    "intimidation": Ability.CHA,
    "investigation": Ability.INT,
    "medicine": Ability.WIS,
    "nature": Ability.INT,
    "perception": Ability.WIS,
    "performance": Ability.CHA,
    "persuasion": Ability.CHA,
    "religion": Ability.INT,
    "sleight of hand": Ability.DEX,
    "stealth": Ability.DEX,
    "survival": Ability.WIS,
}
