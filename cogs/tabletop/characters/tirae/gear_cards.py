"""What a character carries, with menus for what is in use."""

from bot.tabletop.characters.equipment import NOTHING, Equipped, offered
from bot.tabletop.rules.sheet import Character
from bot.tabletop.systems.tirae import gear, values
from bot.tabletop.systems.tirae.gear import Slot
from cogs.core.cards import Card, Control
from cogs.core.controls import Option, button, menu
from cogs.core.text import listed, paragraphs, plain
from cogs.tabletop.characters.tirae import ids, wording
from cogs.tabletop.characters.tirae.wording import labelled, lines, tallied

_LABELS = {Slot.WEAPON: "In hand", Slot.OFF_HAND: "Off hand", Slot.ARMOUR: "Armour"}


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
    rows = [[_slot_menu(character, slot)] for slot in Slot if gear.suited(held.pack, slot)]
    footer = "/character equip also adds and drops gear, and spends gold."
    return Card(text, title, footer=footer, rows=[*rows, [extra] if extra else []])


def equipped_card(equipped: Equipped) -> Card:
    character, deeds, dropped = equipped
    news = plain(f"{character.name} {listed(deeds)}.") if deeds else ""
    undo = button(f"Pick up {dropped}", ids.about(character, ids.PICK_UP, dropped)) if dropped else None
    return gear_card(character, own=True, news=news, extra=undo)


def _slot_menu(character: Character, slot: Slot) -> Control:
    held = values.career_of(character.sheet).belongings
    current = gear.in_slot(held, slot) or NOTHING
    options = [Option(item, f"{_LABELS[slot]}: {item}", chosen=item == current) for item in offered(held, slot)]
    return menu(_LABELS[slot], ids.about(character, ids.READY, slot), options)
