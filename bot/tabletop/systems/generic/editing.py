"""Changes that an owner makes to a sheet by hand."""

from dataclasses import replace

from bot.core.errors import Refusal
from bot.tabletop.rules.sheet import Block, Origin, Sheet
from bot.tabletop.systems.generic.parser import Reading, read
from bot.tabletop.systems.generic.source import cleaned
from bot.tabletop.systems.generic.validation import fitting_notes
from bot.tabletop.systems.generic.writer import write_block


def editable(name: str, sheet: Sheet, room: int) -> tuple[str, int]:
    """The block in at most `room` characters, and how many of its last notes had to be left out."""
    _require_generic(sheet)
    lines = write_block(name, sheet).split("\n")
    size, hidden = sum(len(line) + 1 for line in lines), 0
    while size > room and lines[-1].startswith("Note: "):
        size, hidden = size - len(lines.pop()) - 1, hidden + 1
    if size > room:
        raise Refusal("That sheet is too long for a form. Export it, change the file, and import it again.")
    return "\n".join(lines), hidden


def revised(name: str, old: Sheet, text: str, hidden: int) -> Reading:
    """`text` and `hidden` are what `editable` gave, after the owner's changes."""
    _require_generic(old)
    reading = read(text, over=old)
    block = reading.sheet.block or Block()
    unseen = old.block.notes[-hidden:] if old.block and hidden else ()
    block = replace(block, notes=fitting_notes(block.notes + unseen))
    sheet = replace(reading.sheet, block=block, origin=_origin(old, reading.sheet))
    # Reading takes the Markdown out of a name, which is no wish to rename.
    is_same_name = reading.name is None or f"Name: {reading.name}" == cleaned(f"Name: {name}")
    return Reading(name if is_same_name else reading.name, sheet, reading.unread, [])


def _origin(old: Sheet, new: Sheet) -> Origin:
    if new.scores == old.scores or old.origin not in (Origin.ROLLED, Origin.REARRANGED):
        return old.origin
    return Origin.REARRANGED if sorted(new.scores.values()) == sorted(old.scores.values()) else Origin.EDITED


def _require_generic(sheet: Sheet) -> None:
    if sheet.species:
        raise Refusal(
            "A Tirae sheet is worked out by its rules, so it has no text to edit. "
            "Give this command hp, xp or gold, or use /character equip and /character level."
        )
