"""A member's file or typed text, as a table. Whatever cannot be read for sure is refused with its line."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.dice import DiceError
from bot.tabletop.rules.files import MAX_FILE_SIZE, MAX_ROWS
from bot.tabletop.tables.rules import columns, errors, lines
from bot.tabletop.tables.rules.errors import MAX_PREAMBLE_LENGTH, MAX_REFERENCES, MAX_ROW_LENGTH, BadLine
from bot.tabletop.tables.rules.inserts import Reference, pieces
from bot.tabletop.tables.rules.layout import Entry, Layout, Numbers
from bot.tabletop.tables.rules.numbers import spans_behind_date, weight_in
from bot.tabletop.tables.rules.ranges import fitted
from bot.tabletop.tables.rules.records import NO_DELIMITER, Record, records
from bot.tabletop.tables.rules.table import Table
from bot.tabletop.tables.rules.weights import weighed, weight_of
from bot.tabletop.tables.rules.writer import unguarded

_DELIMITERS = "\t|;,"
_DECLARED = re.compile(r'\A"?sep=([^\w"\n])"?[,;\t]* *$', re.IGNORECASE | re.MULTILINE)
_OTHER_FORMAT = re.compile(r'\s*(?:<[?!]|PK\x03|%PDF|\{\\rtf|<html|<table|\{\s*"|\[\s*[{"])', re.IGNORECASE)
_SAVE_AS_TEXT = "That is not a CSV, TSV or plain text file. In a spreadsheet, use Save As or Download, and pick CSV."


class Reading(NamedTuple):
    table: Table
    references: dict[str, int]
    """The tables that its rows name, each with the first line that does."""
    skipped: list[int]
    """The lines that are no rows: titles, headers, comments, footers, a sum, and weights of 0."""
    dates: list[int]
    """The lines whose range was recovered from a date."""


def read_table(text: str, name: str = "") -> Reading:
    """`name` is the table's own, which tells a title from a row."""
    if len(text) > MAX_FILE_SIZE:
        raise Refusal(errors.TOO_LARGE)
    layout = _layout(text, name)
    entries = _without_sum(layout.entries) if layout.numbers is Numbers.WEIGHTS else layout.entries
    if not entries:
        raise Refusal("I found no rows. Write one a line, such as “1-4 Goblins” or just “Goblins”.")
    if len(entries) > MAX_ROWS:
        raise Refusal(errors.TOO_MANY_ROWS)
    entries = [_checked(entry) for entry in entries]
    dates = []
    if layout.numbers is Numbers.RANGES:
        table = fitted(entries, [heading for _, heading in layout.headings])
        dates = [entry.line for entry in entries if spans_behind_date(entry.number)]
    elif layout.numbers is Numbers.WEIGHTS:
        table = weighed(entries)
        entries = [entry for entry in entries if weight_of(entry)]
    else:
        table = weighed([entry._replace(number="1") for entry in entries])
    all_lines = {line for line, _ in layout.headings} | {entry.line for entry in layout.entries} | set(layout.footers)
    return Reading(table, _references(entries), sorted(all_lines - {entry.line for entry in entries}), dates)


def _layout(text: str, name: str) -> Layout:
    """The surest signs of a layout are tried first."""
    if _OTHER_FORMAT.match(text):
        raise Refusal(_SAVE_AS_TEXT)
    delimiters = _DELIMITERS
    if declared := _DECLARED.match(text):
        delimiters, text = declared[1], text[declared.end() :]
    found = columns.under_a_header(text, delimiters) or columns.by_their_numbers(text, delimiters, last=False)
    if not found:
        whole_lines = _whole_lines(text, delimiters)
        if numbered := lines.with_numbers(whole_lines):
            return numbered
        found = columns.by_their_numbers(text, delimiters, last=True) or columns.without_numbers(text, delimiters)
        if not found:
            return lines.without_numbers(whole_lines, name)
    return columns.laid_out(found, _records(text, found.delimiter))


def _whole_lines(text: str, delimiters: str) -> list[lines.Line]:
    """A sheet of one column may still have empty ones beside it."""
    for delimiter in delimiters:
        if delimiter in text:
            rows = _records(text, delimiter)
            if all(len(row.filled) == 1 for row in rows):
                return [(row.line, row.filled[0]) for row in rows]
    padding = " " + delimiters
    return [(row.line, row.cells[0]) for row in _records(text, NO_DELIMITER) if row.cells[0].strip(padding)]


def _records(text: str, delimiter: str) -> list[Record]:
    """Stops at the first row too many."""
    most = MAX_ROWS + MAX_PREAMBLE_LENGTH
    rows = list(islice(records(text, delimiter), most + 1))
    if len(rows) > most:
        raise Refusal(errors.TOO_MANY_ROWS)
    return rows


def _without_sum(entries: list[Entry]) -> list[Entry]:
    if len(entries) > 2 and entries[-1].text.casefold() == "total":
        *weights, total = (weight_in(entry.number) or 0 for entry in entries)
        if sum(weights) == total:
            return entries[:-1]
    return entries


def _checked(entry: Entry) -> Entry:
    text = unguarded(entry.text)
    if not text:
        raise BadLine(entry.line, "this row has no result beside its number. Write one, even if it is “Nothing”.")
    if len(text) > MAX_ROW_LENGTH:
        raise BadLine(entry.line, f"a row takes at most {MAX_ROW_LENGTH:,} characters, and this has {len(text):,}.")
    return entry._replace(text=text)


def _references(entries: Sequence[Entry]) -> dict[str, int]:
    named: dict[str, int] = {}
    for entry in entries:
        try:
            for piece in pieces(entry.text):
                if isinstance(piece, Reference):
                    named.setdefault(piece.name, entry.line)
        except DiceError as error:
            raise BadLine(entry.line, f"the dice in brackets cannot be rolled. {error}") from None
        if len(named) > MAX_REFERENCES:
            fault = f"a table can name {MAX_REFERENCES} others in [brackets]. Use (round ones) for plain text."
            raise BadLine(entry.line, fault)
    return named
