"""Holds a block that came in a file to the bounds of one that is typed, by writing it out and reading it back."""

from collections.abc import Sized
from dataclasses import fields, replace
from typing import Any

from bot.core.errors import Refusal
from bot.tabletop.rules.sheet import Block, Sheet
from bot.tabletop.systems.generic.draft import MAX_NOTES
from bot.tabletop.systems.generic.parser import read
from bot.tabletop.systems.generic.source import MAX_TEXT_LENGTH, BadLine, cleaned_notes
from bot.tabletop.systems.generic.writer import write_block

# Reading a block can make its notes a little longer than it was.
_MAX_NOTES_LENGTH = MAX_TEXT_LENGTH + 3_000


class Unsound(Refusal):
    def __init__(self, field: str, cause: str) -> None:
        super().__init__(cause)
        self.field = field


def sound(sheet: Sheet, block: Block) -> Block:
    """The block as the reader would spell it. The sheet's scores must be possible ones."""
    names = [field.name for field in fields(Block) if field.name != "notes"]
    notes = cleaned_notes(fitting_notes(block.notes))
    return Block(notes=notes, **{name: _read_back(sheet, name, getattr(block, name)) for name in names})


def fitting_notes(notes: tuple[str, ...]) -> tuple[str, ...]:
    if sum(len(note) + 1 for note in notes) > _MAX_NOTES_LENGTH:
        raise Unsound("notes", f"Notes take at most {_MAX_NOTES_LENGTH:,} characters.")
    if len(notes) > MAX_NOTES:
        raise Unsound("notes", f"A sheet holds at most {MAX_NOTES:,} lines of notes.")
    return notes


def _read_back(sheet: Sheet, field: str, value: Any) -> Any:
    if value == getattr(Block(), field):
        return value
    alone = replace(sheet, block=replace(Block(), **{field: value}))
    try:
        reading = read(write_block("Anyone", alone), over=alone)
    except Refusal as refusal:
        raise Unsound(field, refusal.cause if isinstance(refusal, BadLine) else str(refusal)) from None
    again = getattr(reading.sheet.block, field)
    if reading.unread:
        raise Unsound(field, f"I cannot use “{reading.unread[0][:50]}”.")
    is_whole = len(again) == len(value) if isinstance(value, Sized) and field != "hp_dice" else again not in (None, "")
    if not is_whole or reading.sheet.block != replace(Block(), **{field: again}):
        raise Unsound(field, "That holds something that a sheet cannot.")
    return again
