"""Validates an imported sheet, so that no later command can fail on it."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from bot.tabletop.rules.abilities import Ability, Species
from bot.tabletop.rules.options import GoldScore
from bot.tabletop.rules.sheet import (
    MAX_ENTRY_LENGTH,
    MAX_GEAR,
    MAX_LEVEL,
    MAX_OVERREACHES,
    Belongings,
    Calling,
    Career,
    Outfit,
    Sheet,
)
from bot.tabletop.systems.protocol import InvalidSheet
from bot.tabletop.systems.tirae import gear, magic
from bot.tabletop.systems.tirae.armoury import ARMOUR, SHIELD, WEAPONS
from bot.tabletop.systems.tirae.peoples import HOMELANDS, LANGUAGES
from bot.tabletop.systems.tirae.spells import spell_list
from bot.tabletop.systems.tirae.values import ability_bonus, career_of, hit_dice_count, level_in, species_of

_MAX_EXTRA_SPELLS = 50
_MAX_OUTFIT_DICE = 7


def require_legal(sheet: Sheet) -> None:
    if sheet.block:
        raise InvalidSheet("A character with a species follows the Tirae rules, and has no block.", "block")
    career = career_of(sheet)
    _require_in_range("level", career.level, 1, MAX_LEVEL)
    _check_origins(sheet, species_of(sheet), career)
    _check_hit_dice(sheet, career)
    _check_belongings(career.belongings)
    _check_magic(sheet, career)
    if career.outfit:
        _check_outfit(career.outfit)


def _check_origins(sheet: Sheet, species: Species, career: Career) -> None:
    if career.calling is Calling.WOODSHAPER:
        _require(species is Species.ELF, "calling", "is woodshaper, which needs an elf")
    _require_among("homeland", [career.homeland], ["", *HOMELANDS[species]])
    _require_among("languages", career.languages, LANGUAGES)
    _require_names("past", [career.past] if career.past else [], 1)
    woodshaping = level_in(sheet, "woodshaping")
    _require_names("objects", career.objects, woodshaping)
    _require_names("wonders", career.wonders, min(woodshaping, ability_bonus(sheet, Ability.WIS)))


def _check_hit_dice(sheet: Sheet, career: Career) -> None:
    if not career.hit_dice:
        _require(career.level == 1, "hit_dice", "is empty, which only a first-level character's may be")
        _require(career.belongings == Belongings(), "belongings", "must be empty until hit_dice are rolled")
        _require(not career.spells, "spells", "must be empty until hit_dice are rolled")
        return
    _require(career.calling is not None, "calling", "is missing")
    count = hit_dice_count(sheet, career.level)
    _require_dice("hit_dice", career.hit_dice, count, count)


def _check_outfit(outfit: Outfit) -> None:
    _require_dice("outfit.dice", outfit.dice, 1, _MAX_OUTFIT_DICE)
    count = 0 if outfit.rules.gold_score is GoldScore.OFF else 3
    _require_dice("outfit.gold_dice", outfit.gold_dice, count, count)


def _check_belongings(held: Belongings) -> None:
    _require_names("pack", held.pack, MAX_GEAR)
    _require_among("weapon", [held.weapon], ["", *WEAPONS])
    _require_among("off_hand", [held.off_hand], ["", SHIELD, *WEAPONS])
    _require_among("armour", [held.armour], ["", *ARMOUR])
    _require_among("skilled", held.skilled, WEAPONS)
    _require_held("pack", [item for item in (held.weapon, held.off_hand, held.armour) if item], held.pack)
    if held.off_hand:
        _require_among("off_hand", [held.off_hand], gear.usable_in(held.pack, gear.Slot.OFF_HAND))
        is_free = gear.equipped(held, gear.Slot.WEAPON, held.weapon) == held
        _require(is_free, "off_hand", f"must be empty, since {held.weapon} takes both hands")


def _check_magic(sheet: Sheet, career: Career) -> None:
    spells, today, caster = spell_list(career.calling), career.today, magic.caster_level(sheet)
    divinations = career.spells if career.calling is Calling.SUMMONER else ()
    _require_among("spells", career.spells, spells)
    _require_in_range("extra_spells", career.extra_spells, 0, _MAX_EXTRA_SPELLS)
    _require_among("gifts", career.gifts, divinations)
    unlearned = set(spells) - set(career.spells) if career.calling is Calling.SUMMONER else set()
    _require_among("studies", [study.divination for study in career.studies], unlearned)
    for study in career.studies:
        _require_in_range("days_left", study.days_left, 1, spells[study.divination].level ** 2)
    _require_among("prepared", list(dict.fromkeys(career.prepared)), divinations)
    prepared = [spells[name].level for name in career.prepared]
    _require(magic.fits_in_a_day(prepared, caster), "prepared", "holds more than a day allows")
    _require_held("prepared", today.divined, career.prepared)
    for level in today.spent:
        _require_in_range("spent", level, 1, MAX_LEVEL)
    _require(magic.fits_in_a_day(today.spent, caster), "spent", "holds more than a day allows")
    _require_in_range("overreaches", today.overreaches, 0, MAX_OVERREACHES)


def _require(holds: bool, field: str, problem: str) -> None:
    if not holds:
        raise InvalidSheet(f"In that character, “{field}” {problem}.", "tirae", *field.split("."))


def _require_in_range(field: str, number: int, least: int, most: int) -> None:
    _require(least <= number <= most, field, f"must be from {least} to {most:,}")


def _require_dice(field: str, faces: Sequence[int], fewest: int, most: int) -> None:
    count = str(most) if fewest == most else f"{fewest} to {most}"
    _require(fewest <= len(faces) <= most, field, f"must hold {count} dice")
    for face in faces:
        _require_in_range(field, face, 1, 6)


def _require_among(field: str, names: Sequence[str], allowed: Collection[str]) -> None:
    for name, times in Counter(names).items():
        _require(name in allowed, field, f"cannot hold “{name[:MAX_ENTRY_LENGTH]}”")
        _require(times == 1, field, f"holds {name[:MAX_ENTRY_LENGTH]} twice")


def _require_held(field: str, used: Sequence[str], held: Sequence[str]) -> None:
    lacking = next(iter(Counter(used) - Counter(held)), None)
    _require(lacking is None, field, f"lacks “{str(lacking)[:MAX_ENTRY_LENGTH]}”, which is in use")


def _require_names(field: str, names: Sequence[str], most: int) -> None:
    _require(len(names) <= most, field, f"holds {len(names)}, and {most} is the limit")
    for name in names:
        is_one_line = not any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in name)
        fits = is_one_line and bool(name.strip()) and len(name) <= MAX_ENTRY_LENGTH
        _require(fits, field, f"takes names of 1 to {MAX_ENTRY_LENGTH} characters, on one line")
