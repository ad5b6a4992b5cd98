from dataclasses import replace

from bot.tabletop.rules.abilities import Ability, Species
from bot.tabletop.rules.sheet import Calling, Career, Character, Sheet
from bot.tabletop.systems.tirae import values
from bot.tabletop.systems.tirae.system import TIRAE


def unbuilt(species="human", scores=None, **career):
    """Scores that are not given are 10."""
    every = {ability: (scores or {}).get(ability, 10) for ability in Ability}
    return Sheet(f"Tirae {species}", every, Species(species), tirae=Career(**career))


def built(calling, species="human", scores=None, **career):
    """With hit dice that all show 4."""
    homeland = "Thaleth" if species == "elf" else "Tirae"
    sheet = unbuilt(species, scores, calling=Calling(calling), homeland=homeland, past="Hunter", **career)
    dice = values.roll_hit_dice(sheet, sheet.tirae.level, lambda _: 4)
    return replace(sheet, tirae=replace(sheet.tirae, hit_dice=career.get("hit_dice", dice)))


def character_with(sheet):
    return Character(1, "Ash", sheet, True, 0, 0, 0)


def after_rest(sheet, nights, care, rng):
    return TIRAE.rest(character_with(sheet), nights, care, rng)
