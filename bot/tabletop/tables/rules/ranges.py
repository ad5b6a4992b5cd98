"""Fitting a table's ranges to its die, so that every roll has exactly one row."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from bot.dice.limits import MAX_SIDES
from bot.tabletop.tables.rules.die import Die, implied_by, named_in
from bot.tabletop.tables.rules.errors import BadLine, quoted
from bot.tabletop.tables.rules.layout import Entry
from bot.tabletop.tables.rules.numbers import OPEN_END, Span, span_in, spans_behind_date, top_for
from bot.tabletop.tables.rules.table import Row, Table, span_text


def fitted(entries: Sequence[Entry], headings: Sequence[str]) -> Table:
    readings = [_readings(entry) for entry in entries]
    _count_zero_as_top(entries, readings)
    lowest = min(span.high if span.low == OPEN_END else span.low for spans in readings for span in spans)
    named = next(filter(None, (named_in(heading, lowest) for heading in reversed(headings))), None)
    if named and named.totals[0] < 0:
        raise BadLine(entries[0].line, f"the rows cannot cover {named}, which can roll below 0. Use another die.")
    if named and named.totals[-1] > MAX_SIDES:
        fault = f"the rows cannot cover {named}, which can roll over {MAX_SIDES:,}. Use another die."
        raise BadLine(entries[0].line, fault)
    spans = _settled(entries, readings, named)
    die = named or implied_by([(max(low, 1) if low else 0, max(low, high)) for low, high in spans])
    totals = die.totals
    rows = [
        Row(
            min(totals[0], high) if low == OPEN_END else low, max(totals[-1], low) if high == OPEN_END else high, e.text
        )
        for e, (low, high) in zip(entries, spans, strict=True)
    ]
    placed = sorted(zip(rows, (entry.line for entry in entries), strict=True), key=lambda pair: (pair[0].low, pair[1]))
    _check_cover(placed, die)
    return Table(die, tuple(row for row, _ in placed))


def _readings(entry: Entry) -> set[Span]:
    span = span_in(entry.number)
    if span is None:
        if dates := spans_behind_date(entry.number):
            return dates
        fault = f"{quoted(entry.number)} is not a number or a range" if entry.number else "this row has no number"
        raise BadLine(entry.line, f"{fault}. Write one such as 7 or 1-5.")
    if span.low > span.high != OPEN_END:
        raise BadLine(entry.line, f"{quoted(entry.number)} runs backwards. Put the lower number first.")
    if max(span) > MAX_SIDES:
        raise BadLine(entry.line, f"{quoted(entry.number)} is too high, since no die has over {MAX_SIDES:,} sides.")
    return {span}


def _count_zero_as_top(entries: Sequence[Entry], readings: list[set[Span]]) -> None:
    """A lone 00 after the other rows is 100, even if a spreadsheet has cut it to 0. After 9, a 0 is 10."""
    if len(readings) > 1 and readings[-1] == {Span(0, 0)}:
        top = top_for(entries[-1].number, above=min(max(span) for span in readings[-2]))
        readings[-1] = {Span(top, top)}


def _settled(entries: Sequence[Entry], readings: list[set[Span]], die: Die | None) -> list[Span]:
    """A date stands for the one range that meets the rows above and below it."""
    dates = [place for place, entry in enumerate(entries) if span_in(entry.number) is None]
    left = list(readings)
    for place in [*dates, *reversed(dates)]:  # What one date settles may settle its neighbour, on either side.
        starts = {span.high + 1 for span in left[place - 1]} if place else die and {die.totals[0]}
        ends = {span.low - 1 for span in left[place + 1]} if place + 1 < len(left) else die and {die.totals[-1]}
        left[place] = {s for s in left[place] if (not starts or s.low in starts) and (not ends or s.high in ends)}
        if not left[place]:
            raise _unclear_date(entries[place], "no range that it could have been fits between its neighbours")
    for place in dates:
        if len(left[place]) > 1:
            options = " or ".join(span_text(*span) for span in sorted(left[place]))
            raise _unclear_date(entries[place], f"it could have been {options}")
    return [min(spans) for spans in left]


def _unclear_date(entry: Entry, reason: str) -> BadLine:
    return BadLine(
        entry.line,
        f"a spreadsheet seems to have turned a range into the date {quoted(entry.number)}, and {reason}."
        " Format the column as text, and type the range again.",
    )


def _check_cover(placed: Sequence[tuple[Row, int]], die: Die) -> None:
    totals = die.totals
    for row, line in placed:
        if row.low not in totals or row.high not in totals:
            reach = span_text(totals[0], totals[-1]) + (", a digit from each die" if die.digits else "")
            raise BadLine(line, f"{row.span} does not fit {die}, which rolls {reach}.")
    (first, first_line), (last, last_line) = placed[0], placed[-1]
    if first.low > totals[0]:
        missing = span_text(totals[0], totals[bisect_left(totals, first.low) - 1])
        raise BadLine(first_line, f"there is a gap before {first.span}: no row has {missing} of {die}.")
    for (before, other_line), (row, line) in pairwise(placed):
        if row.low <= before.high:
            shared = span_text(row.low, min(row.high, before.high))
            raise BadLine(line, f"{row.span} overlaps {before.span} on line {other_line}: both have {shared}.")
        if skipped := totals[bisect_right(totals, before.high) : bisect_left(totals, row.low)]:
            missing = span_text(skipped[0], skipped[-1])
            raise BadLine(line, f"there is a gap between {before.span} and {row.span}: no row has {missing}.")
    if last.high < totals[-1]:
        missing = span_text(totals[bisect_right(totals, last.high)], totals[-1])
        raise BadLine(last_line, f"there is a gap after {last.span}: no row has {missing} of {die}.")
