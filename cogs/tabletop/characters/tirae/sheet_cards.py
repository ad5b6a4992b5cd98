"""A Tirae character's sheet, and the working behind it."""

from dataclasses import replace

import discord

from bot.tabletop.rules.abilities import Species
from bot.tabletop.rules.sheet import Calling, Character, Sheet
from bot.tabletop.systems.tirae import magic, values
from bot.tabletop.systems.tirae.armoury import DAMAGE, SHIELD
from bot.tabletop.systems.tirae.peoples import TRAITS
from bot.tabletop.systems.tirae.values import Breakdown, is_playable
from cogs.core.cards import Card
from cogs.core.text import at_most, paragraphs, plain, signed
from cogs.tabletop.characters import cards
from cogs.tabletop.characters.cards import labelled, lines
from cogs.tabletop.characters.tirae import ids, wording
from cogs.tabletop.characters.tirae.wording import tallied

WORKING, GEAR, SPELLS = "working", "gear", "spells"
MAX_ATTACKS = 5
MAX_LISTED = 8


def sheet_card(character: Character, player: discord.abc.User) -> Card:
    sheet, scores = character.sheet, cards.scores(character, player.display_name)
    pages = {WORKING: True, GEAR: is_playable(sheet), SPELLS: is_playable(sheet) and magic.caster_level(sheet) > 0}
    looks = [ids.look_button(page.title(), character, player.id, page) for page, offered in pages.items() if offered]
    text = paragraphs(_summary(sheet), _fighting(sheet), _knowledge(sheet), scores.text, _notes_for_dm(sheet))
    return replace(scores, text=text, rows=[ids.continue_button(character), looks])


def working_card(character: Character) -> Card:
    sheet = character.sheet
    rolled = wording.hit_dice(sheet) if is_playable(sheet) else f"`{values.hit_dice_notation(sheet)}`, not rolled yet"
    hit_points = lines(
        f"Hit points **{values.max_hp(sheet)}**\n-# {rolled}", _breakdown("Their cap", values.hp_cap(sheet))
    )
    defense = _breakdown("Defense", values.defense(sheet), between="\n-# ")
    saves = lines(*(_breakdown(name.title(), save, sign=True) for name, save in values.saves(sheet).items()))
    attacks = []
    for weapon in values.weapons(sheet):
        step = values.damage_step(sheet, weapon)
        raised = ", one step up for the off-hand weapon" if step > weapon.size else ""
        size = weapon.size.name.lower().replace("_", "-")
        attacks.append(_breakdown(weapon.name, values.attack_bonus(sheet, weapon), sign=True))
        attacks.append(f"-# `{DAMAGE[step]}`: {size}{raised} · {weapon.reach} · speed {weapon.speed}")
    text = paragraphs(hit_points, defense, saves, lines(*attacks), _magic_working(sheet))
    return Card(text, f"{plain(character.name)}: the working")


def _summary(sheet: Sheet) -> str:
    career = values.career_of(sheet)
    if not is_playable(sheet):
        return f"**Unfinished {career.calling or 'character'}**"
    origins = filter(None, [career.homeland, plain(career.past)])
    return lines(
        " · ".join([f"**Level {career.level} {career.calling}**", *origins]),
        wording.hit_points(sheet),
        f"{wording.experience_line(sheet)} · **{sheet.gold:,}** gold",
    )


def _fighting(sheet: Sheet) -> str:
    if not is_playable(sheet):
        return ""
    saves = " · ".join(f"{name.title()} **{signed(save.total)}**" for name, save in values.saves(sheet).items())
    first, *others = wording.attacks(sheet)
    defense = f"Defense **{values.defense(sheet).total}**"
    return lines(defense, saves, *at_most(MAX_ATTACKS, [f"{first} in hand", *others]))


def _knowledge(sheet: Sheet) -> str:
    career = values.career_of(sheet)
    is_shaman = values.level_in(sheet, "shamanism") > 0
    difficulty = f", save difficulty **{values.save_difficulty(sheet).total}**" if is_shaman else ""
    return lines(
        labelled("Divinations" if career.calling is Calling.SUMMONER else "Spells", career.spells),
        f"**{magic.caster_level(sheet)}** a day{difficulty}" if career.spells else "",
        labelled("Shapes", map(plain, career.objects)),
        labelled("Wonders", map(plain, career.wonders)),
        labelled("Gear", at_most(MAX_LISTED, tallied(career.belongings.pack))),
        labelled("Languages", values.languages(sheet)),
    )


def _notes_for_dm(sheet: Sheet) -> str:
    career = values.career_of(sheet)
    applicable = {
        "Is skilled with every weapon.": career.calling is Calling.WARRIOR,
        "Casts by singing.": sheet.species is Species.ELF and career.calling is Calling.SHAMAN,
        "A shield may splinter.": SHIELD in career.belongings.pack,
        "A gifted divination has a backdoor.": bool(career.gifts),
        "Below 0 hp, needs a healer, and anyone can spend an action to kill them.": is_playable(sheet),
    }
    notes = " ".join([*TRAITS[values.species_of(sheet)], *(note for note, applies in applicable.items() if applies)])
    record = wording.outfit_record(career.outfit) if career.outfit else ""
    return lines(record, f"-# For the DM: {notes}" if notes else "")


def _magic_working(sheet: Sheet) -> str:
    caster = magic.caster_level(sheet)
    if not caster:
        return ""
    return lines(
        f"Daily spells **{caster}**\n-# One for each level as a caster, and more of a lower level than of a higher, "
        f"so none above level {magic.highest_spell_level(caster)}",
        _breakdown("Save difficulty", values.save_difficulty(sheet)) if values.level_in(sheet, "shamanism") else "",
    )


def _breakdown(name: str, value: Breakdown, *, sign: bool = False, between: str = ", ") -> str:
    first, *others = value.terms
    terms = [f"{first.label} {signed(first.value) if sign else first.value}"]
    terms += (f"{term.label} {signed(term.value)}" for term in others)
    return f"{name} **{signed(value.total) if sign else value.total}**\n-# {between.join(terms)}"
