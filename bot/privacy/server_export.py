"""All that is stored about a server, row by row."""

from collections.abc import AsyncIterator

from bot.db.protocols import ReadSnapshot
from bot.privacy.export_format import Entry, entry_of
from bot.privacy.repo import server_records


async def server_entries(db: ReadSnapshot, server_id: int) -> AsyncIterator[Entry]:
    for table in reversed(server_records.TABLES):
        async for row in server_records.rows(db, table, server_id):
            entry = entry_of(table, row)
            if table == "matches" and row["deadline"] is not None:
                entry["seed"] = None  # It would foretell the dice, if the server took the bot back.
            if table == "departures":
                del entry["member_hash"]  # It would tell who has deleted their data.
            yield entry
