"""The JSON of an export: a heading, and one record to a line."""

import json
from contextlib import suppress

from bot.core.redaction import Json
from bot.db.protocols import Row

FORMAT = 1
SEPARATOR, CLOSING = b",\n", b"\n]}\n"
_MAX_EXACT = 2**53
"""Many JSON readers round a larger number, so ids are written as text."""
_JSON_COLUMNS = {"build", "sheet", "options", "refers_to", "document", "fight_list"}
_JSON_COLUMNS |= {"opening", "state", "action", "events", "dice"}

Entry = dict[str, Json]


def heading(scope: str, id_: int, now: int, part: int = 1, parts: int = 1) -> bytes:
    fields = f'"format": {FORMAT}, "{scope}": "{id_}", "made_at": {now}, "parts": {parts}, "part": {part}'
    return f'{{{fields}, "records": [\n'.encode()


def entry_of(table: str, row: Row) -> Entry:
    """A damaged document stays text."""
    # A session's log has a `kind` of its own.
    entry: Entry = {"kind": table} | {"about" if name == "kind" else name: value for name, value in dict(row).items()}
    for name in entry.keys() & _JSON_COLUMNS:
        with suppress(ValueError):
            entry[name] = json.loads(entry[name])
    return entry


def line_of(entry: Entry) -> bytes:
    return json.dumps(_portable(entry), ensure_ascii=False).encode()


def _portable(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _portable(part) for key, part in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_portable(part) for part in value]
    return str(value) if isinstance(value, int) and value > _MAX_EXACT else value
