"""A table as CSV that a spreadsheet leaves alone, and that reads back as the same table."""

import csv
import io
import re

from bot.tabletop.tables.rules.table import Table

# Text that a spreadsheet would run as a formula or make a date of, or that we would take for a sum of the weights.
_NEEDS_GUARD = re.compile(r"'*(?:[-=+@＝＋－＠]|[0-9]+[-/:][-/:0-9]+$|total$)", re.IGNORECASE)


def as_csv(table: Table) -> bytes:
    """A range's ends get a column each, so that no spreadsheet can take 1-2 for a date."""
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    if table.weighted:
        writer.writerows([("Weight", "Result"), *((row.weight, guarded(row.text)) for row in table.rows)])
    else:
        writer.writerow((f"From ({table.die})", "To", "Result"))
        writer.writerows((row.low, row.high, guarded(row.text)) for row in table.rows)
    return out.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def guarded(text: str) -> str:
    return f"'{text}" if _NEEDS_GUARD.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text
