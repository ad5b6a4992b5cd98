"""Spell slots, and whatever else a character spends and gets back."""

from dataclasses import replace

from bot.core.errors import Refusal
from bot.tabletop.rules.sheet import Counter, Sheet

SLOT_NAMES = {level: f"Level {level} slots" for level in range(1, 10)}


def counters_of(sheet: Sheet) -> tuple[Counter, ...]:
    return sheet.block.counters if sheet.block else ()


def slots_left(sheet: Sheet) -> dict[int, int]:
    """By spell level, for each level at which the sheet has slots, spent or not."""
    left = {counter.name: counter.left for counter in counters_of(sheet)}
    return {level: left[name] for level, name in SLOT_NAMES.items() if name in left}


def spend_slot(sheet: Sheet, level: int) -> Sheet:
    slots = slots_left(sheet)
    if level not in slots:
        raise Refusal(f"That sheet has no level {level} slots. /character edit adds them, as in “slots 4/2”.")
    if not slots[level]:
        raise Refusal(f"No level {level} slot is left. /character rest brings them back.")
    return with_left(sheet, SLOT_NAMES[level], slots[level] - 1)


def with_left(sheet: Sheet, name: str, left: int) -> Sheet:
    """`left` is kept between none and all."""
    if sheet.block is None:
        return sheet
    counters = (
        replace(each, left=min(max(left, 0), each.most)) if each.name == name else each for each in sheet.block.counters
    )
    return replace(sheet, block=replace(sheet.block, counters=tuple(counters)))


def rested(sheet: Sheet) -> Sheet:
    """After a long rest: all hit points, and every counter full."""
    for counter in counters_of(sheet):
        sheet = with_left(sheet, counter.name, counter.most)
    return replace(sheet, wounds=0)
