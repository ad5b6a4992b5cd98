"""The columns that hold JSON, which neither database checks for us. Matches have an audit of their own."""

import json

from bot.db.protocols import ReadSnapshot

BATCH = 500
_COLUMNS = (
    # The table, the key that names a row to the operator, and the column.
    ("characters", "id", "sheet"),
    ("combat_history", "id", "state"),
    ("combats", "session_id", "state"),
    ("errands", "id", "document"),
    ("fighters", "id", "build"),
    ("monsters", "id", "sheet"),
    ("nights", "id", "fight_list"),
    ("random_tables", "id", "body"),
    ("random_tables", "id", "refers_to"),
    ("schedules", "server_id", "document"),
    ("session_calls", "id", "document"),
    ("sessions", "id", "options"),
    ("settings", "server_id", "document"),
    ("tournaments", "id", "document"),
    ("venues", "id", "document"),
)


async def damaged(db: ReadSnapshot) -> list[str]:
    found = []
    for table, key, column in _COLUMNS:
        async for rows in db.batches(f"SELECT {key}, {column} FROM {table}", BATCH):
            found += [f"Table {table}, {key} {id_}: its {column} is damaged." for id_, text in rows if not _reads(text)]
    return found


def _reads(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True
