"""Changes that an owner makes to a sheet by hand."""

import re
from dataclasses import replace
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.tabletop.rules.derived import profile_of
from bot.tabletop.rules.sheet import MAX_XP_OR_GOLD, Origin, Sheet
from bot.tabletop.systems.generic.block import Block
from bot.tabletop.systems.generic.parser import Reading, read
from bot.tabletop.systems.generic.source import cleaned
from bot.tabletop.systems.generic.validation import fitting_notes
from bot.tabletop.systems.generic.writer import write_block

_LOWEST_TIRAE_HP = -99


class Change(NamedTuple):
    what: str
    before: int
    after: int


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


def adjusted(sheet: Sheet, hp: str | None, xp: str | None, gold: str | None) -> tuple[Sheet, list[Change]]:
    """Each is a new value, or with a sign a change. A change of hit points stops at their bounds."""
    changes = []
    if hp is not None:
        most = profile_of(sheet).max_hp
        before, after = most - sheet.wounds, _applied("hp", hp, most - sheet.wounds)
        if after > most and not hp.lstrip().startswith("+"):
            raise Refusal(f"That is more than the maximum of {most} hit points.")
        after = min(max(after, _LOWEST_TIRAE_HP if sheet.species else 0), most)
        sheet = replace(sheet, wounds=most - after)
        changes.append(Change("hit points", before, after))
    if xp is not None:
        changes.append(_tally("xp", xp, sheet.xp))
        sheet = replace(sheet, xp=changes[-1].after)
    if gold is not None:
        changes.append(_tally("gold", gold, sheet.gold))
        sheet = replace(sheet, gold=changes[-1].after)
    return sheet, changes


def _tally(what: str, typed: str, before: int) -> Change:
    after = _applied(what, typed, before)
    if not 0 <= after <= MAX_XP_OR_GOLD:
        raise Refusal(f"That would take {what} from {before:,} to {after:,}. It runs from 0 to {MAX_XP_OR_GOLD:,}.")
    return Change(what, before, after)


def _applied(option: str, typed: str, before: int) -> int:
    found = re.fullmatch(r"([+-]?)(\d{1,12}|\d{1,3}(?:,\d{3}){1,3})", re.sub("[−–]", "-", "".join(typed.split())))
    if not found:
        raise Refusal(f"For {option}, type a whole number such as 20, or a change such as +5 or -5.")
    return int(found[0].replace(",", "")) + (before if found[1] else 0)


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
