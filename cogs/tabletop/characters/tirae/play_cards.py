"""A Tirae character's cards for levels, study, rest and gear."""

from bot.tabletop.characters.editor import RestOutcome
from bot.tabletop.characters.tirae import Advance
from bot.tabletop.rules.sheet import Calling, Character
from bot.tabletop.systems.protocol import Care
from bot.tabletop.systems.registry import profile_of
from bot.tabletop.systems.tirae import gear, magic, values
from bot.tabletop.systems.tirae.gear import NOTHING, GearChange, Slot, slot_choices
from bot.tabletop.systems.tirae.spells import Spell
from cogs.core.cards import Card, Colour, Control
from cogs.core.controls import Option, button, menu
from cogs.core.text import bold, counted, listed, paragraphs, plain, signed
from cogs.tabletop.characters.cards import labelled, lines, rest_title
from cogs.tabletop.characters.controls import versioned_address
from cogs.tabletop.characters.tirae import ids, wording
from cogs.tabletop.characters.tirae.sheet_cards import SPELLS
from cogs.tabletop.characters.tirae.wording import tallied

_LABELS = {Slot.WEAPON: "In hand", Slot.OFF_HAND: "Off hand", Slot.ARMOUR: "Armour"}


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
        ("Daily spells", magic.caster_level(before), magic.caster_level(sheet)),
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


def rest_card(rest: RestOutcome, owner_id: int) -> Card:
    character, before, _, care, dice = rest
    sheet, career = character.sheet, values.career_of(character.sheet)
    how = ""
    if dice:
        how = f" by the spell ← {', '.join(map(str, dice))}"
    elif care is Care.HEALER:
        how = " with a healer"
    healing = f"Heals **{before.wounds - sheet.wounds}**{how}." if before.wounds else ""
    if before.wounds == sheet.wounds and values.hp(sheet) < 0:
        healing = "Below 0, rest alone heals nothing. Name the `care` that you get."
    learned = [name for name in career.spells if name not in values.career_of(before).spells]
    text = lines(
        wording.hit_points(sheet),
        healing,
        "Daily spells are back." if magic.caster_level(sheet) else "",
        labelled("Has learned", learned),
        labelled("Studies", (f"{one.divination} ({counted(one.days_left, 'day')})" for one in career.studies)),
    )
    prepare = [ids.look_button("Prepare", character, owner_id, SPELLS)] if career.calling is Calling.SUMMONER else []
    return Card(text, rest_title(rest), Colour.GOOD, rows=[prepare])


def gear_card(character: Character, *, own: bool, news: str = "", extra: Control | None = None) -> Card:
    sheet, held = character.sheet, values.career_of(character.sheet).belongings
    in_use = [] if own else [f"{label}: {gear.in_slot(held, slot) or NOTHING}" for slot, label in _LABELS.items()]
    text = paragraphs(
        news,
        lines(f"Defense **{values.defense(sheet).total}**", wording.attacks(sheet)[0], *in_use),
        lines(
            labelled("Carries", tallied(held.pack)), labelled("Trained with", held.skilled), f"**{sheet.gold:,}** gold"
        ),
    )
    title = f"{plain(character.name)}: gear"
    if not own:
        return Card(text, title)
    rows = [[_slot_menu(character, slot)] for slot in Slot if gear.usable_in(held.pack, slot)]
    footer = "/character equip also adds and drops gear, and spends gold."
    return Card(text, title, footer=footer, rows=[*rows, [extra] if extra else []])


def equipped_card(character: Character, change: GearChange) -> Card:
    _, actions, dropped = change
    news = plain(f"{character.name} {listed(actions)}.") if actions else ""
    undo = button(f"Pick up {dropped}", versioned_address(character, ids.PICK_UP, dropped)) if dropped else None
    return gear_card(character, own=True, news=news, extra=undo)


def _slot_menu(character: Character, slot: Slot) -> Control:
    held = values.career_of(character.sheet).belongings
    current = gear.in_slot(held, slot) or NOTHING
    options = [Option(item, f"{_LABELS[slot]}: {item}", chosen=item == current) for item in slot_choices(held, slot)]
    return menu(_LABELS[slot], versioned_address(character, ids.READY, slot), options)
