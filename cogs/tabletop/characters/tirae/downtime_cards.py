"""Levels, study and rest, as the table sees them."""

from bot.tabletop.characters.downtime import Advance, Rest
from bot.tabletop.rules.career import Calling
from bot.tabletop.rules.sheet import Character
from bot.tabletop.systems.registry import profile_of
from bot.tabletop.systems.tirae import daily, values
from bot.tabletop.systems.tirae.resting import Care
from bot.tabletop.systems.tirae.spells import Spell
from cogs.core.cards import Card, Colour
from cogs.core.text import bold, counted, paragraphs, plain, signed
from cogs.tabletop.characters.tirae import ids, wording
from cogs.tabletop.characters.tirae.sheet_cards import SPELLS
from cogs.tabletop.characters.tirae.wording import labelled, lines


def advance_card(advance: Advance) -> Card:
    character, before = advance
    sheet, level = character.sheet, values.career_of(character.sheet).level
    gain = f"{signed(sheet.xp - before.xp)} xp, entered by the player." if sheet.xp != before.xp else ""
    if level == values.career_of(before).level:
        return Card(lines(gain, wording.experience_line(sheet)), plain(character.name))
    old, new = profile_of(before), profile_of(sheet)
    changes = [
        ("Attack", signed(old.attacks[0].bonus), signed(new.attacks[0].bonus)),
        ("Defense", old.defense, new.defense),
        *((save.title(), signed(old.saves[save]), signed(new.saves[save])) for save in new.saves),
        ("Daily spells", daily.caster_level(before), daily.caster_level(sheet)),
    ]
    text = paragraphs(
        f"Hit points {old.max_hp} → **{new.max_hp}**\n{wording.hit_dice(sheet)}",
        lines(*(f"{name} {was} → **{now}**" for name, was, now in changes if was != now)),
        lines(gain, wording.experience_line(sheet)),
    )
    return Card(
        text, f"{plain(character.name)} reaches level {level}", Colour.DONE, rows=[ids.continue_button(character)]
    )


def study_card(character: Character, spell: Spell) -> Card:
    career, name = values.career_of(character.sheet), bold(character.name)
    if spell.name in career.gifts:
        return Card(f"{name} is given **{spell.name}**.\nIt has a backdoor: the giver sees each use, and may meddle.")
    days = counted(sum(study.days_left for study in career.studies), "day")
    return Card(f"{name} will know **{spell.name}** after {days} of study.\nEach night of `/character rest` is one.")


def rest_card(rest: Rest, owner_id: int) -> Card:
    character, before, nights, care, dice = rest
    sheet, career = character.sheet, values.career_of(character.sheet)
    title = f"{plain(character.name)} rests" + (f" for {nights} nights" if nights > 1 else "")
    if sheet.species is None:
        most = profile_of(sheet).max_hp
        return Card(f"**{most - sheet.wounds}**/{most} hp. Spell slots and counters are back.", title, Colour.GOOD)
    how = f" by the spell ← {', '.join(map(str, dice))}" if dice else " with a healer" if care is Care.HEALER else ""
    healing = f"Heals **{before.wounds - sheet.wounds}**{how}." if before.wounds else ""
    if before.wounds == sheet.wounds and values.hp(sheet) < 0:
        healing = "Below 0, rest alone heals nothing. Name the `care` that you get."
    learned = [name for name in career.spells if name not in values.career_of(before).spells]
    text = lines(
        wording.hit_points(sheet),
        healing,
        "Daily spells are back." if daily.caster_level(sheet) else "",
        labelled("Has learned", learned),
        labelled("Studies", (f"{one.divination} ({counted(one.days_left, 'day')})" for one in career.studies)),
    )
    prepare = [ids.look_button("Prepare", character, owner_id, SPELLS)] if career.calling is Calling.SUMMONER else []
    return Card(text, title, Colour.GOOD, rows=[prepare])
