"""All the rows of one server. tests/privacy/test_server_data.py fails for a table that is not listed here."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from bot.db.protocols import Reader, ReadSnapshot, Row, Transaction

ROWS_AT_ONCE = 200
"""Other servers wait for each slice of a deletion."""

TABLES = {
    "wakeups": "server_id",
    "errands": "id",
    "venues": "id",
    "schedules": "server_id",
    "combat_history": "id",
    "combats": "session_id",
    "session_log_authors": "line_id",
    "session_log_usage": "session_id",
    "session_log": "id",
    "session_envelopes": "id",
    "session_calls": "id",
    "session_cast": "session_id",
    "session_players": "session_id",
    "sessions": "id",
    "characters": "id",
    "character_rolls": "server_id",
    "monsters": "id",
    "random_tables": "id",
    "table_drafts": "server_id",
    "macros": "id",
    "drill_bests": "server_id",
    "pig_records": "server_id",
    "pig_rematches": "match_id",
    "pig_results": "match_id",
    "receipts": "entry_id",
    "ledger": "id",
    "accounts": "server_id",
    "votes": "match_id",
    "bars": "server_id",
    "host_log": "id",
    "departures": "server_id",
    "rank_roles": "server_id",
    "ratings": "server_id",
    "reigns": "id",
    "tournaments": "id",
    "styles": "fighter_id",
    "bouts": "match_id",
    "fighters": "id",
    "guild_invitations": "guild_id",
    "guilds": "id",
    "nights": "id",
    "match_players": "match_id",
    "match_log": "match_id",
    "matches": "id",
    "rulesets": "server_id",
    "pending_rulesets": "server_id",
    "imported_rulesets": "server_id",
    "settings": "server_id",
}
"""Each with the first column of its primary key, and before every table that it refers to."""


class Slice(NamedTuple):
    table: str
    after: int
    last: int


def _owned(table: str) -> str:
    return "scope = 'server' AND holder_id = ?" if table == "macros" else "server_id = ?"


def _source(table: str) -> str:
    return f"FROM {table} WHERE {TABLES[table]} > ? AND {TABLES[table]} <= ? AND {_owned(table)}"


async def counts(db: Reader, server_id: int) -> dict[str, int]:
    """By table, for those that have any."""
    found = {one: await db.count(f"SELECT COUNT(*) FROM {one} WHERE {_owned(one)}", server_id) for one in TABLES}
    return {table: count for table, count in found.items() if count}


async def rows(db: ReadSnapshot, table: str, server_id: int) -> AsyncIterator[Row]:
    query = f"SELECT * FROM {table} WHERE {_owned(table).replace('?', f'{server_id:d}')}"
    async for batch in db.batches(query, ROWS_AT_ONCE):
        for row in batch:
            yield row


async def slices(db: Reader, server_id: int) -> AsyncIterator[Slice]:
    """In the order for deleting. They follow the primary keys, since the largest tables have no index by server."""
    for table, key in TABLES.items():
        after, ahead = 0, f"SELECT {key} FROM {table} WHERE {key} > ? ORDER BY {key} LIMIT ?"
        while last := await db.count(f"SELECT COALESCE(MAX({key}), 0) FROM ({ahead}) slice", after, ROWS_AT_ONCE):
            if await db.one(f"SELECT 1 {_source(table)} LIMIT 1", after, last, server_id):
                yield Slice(table, after, last)
            after = last


async def delete(tx: Transaction, server_id: int, part: Slice) -> None:
    await tx.run(f"DELETE {_source(part.table)}", part.after, part.last, server_id)


async def stop_timers(tx: Transaction, server_id: int) -> None:
    """So that no match plays on, or is drawn, while its rows go."""
    await tx.run("UPDATE matches SET deadline = NULL WHERE deadline > 0 AND server_id = ?", server_id)
    await tx.run(
        "UPDATE matches SET shown_page = page"
        " WHERE deadline IS NULL AND page <> COALESCE(shown_page, -1) AND server_id = ?",
        server_id,
    )
