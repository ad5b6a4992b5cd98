"""The six abilities, and the saves and skills that depend on them."""

from enum import StrEnum


class Ability(StrEnum):
    STR = "str"
    DEX = "dex"
    CON = "con"
    INT = "int"
    WIS = "wis"
    CHA = "cha"


FULL_NAMES: dict[str, str] = {
    Ability.STR: "strength",
    Ability.DEX: "dexterity",
    Ability.CON: "constitution",
    Ability.INT: "intelligence",
    Ability.WIS: "wisdom",
    Ability.CHA: "charisma",
}

SAVES = {"fortitude": Ability.CON, "reflex": Ability.DEX, "will": Ability.WIS}
SAVE_NAMES = (*Ability, *SAVES)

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
