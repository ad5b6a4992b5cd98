"""Where a member's id is stored. tests/privacy/test_coverage.py fails for any unlisted column."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.db.protocols import Reader, Row, Transaction


class Column(NamedTuple):
    table: str
    name: str


OWN = (
    Column("session_players", "member_id"),
    Column("session_envelopes", "member_id"),
    Column("session_log_usage", "member_id"),
    Column("session_log_authors", "member_id"),
    Column("characters", "owner_id"),
    Column("character_rolls", "owner_id"),
    Column("monsters", "owner_id"),
    Column("random_tables", "owner_id"),
    Column("table_drafts", "member_id"),
    Column("guild_invitations", "member_id"),
    Column("drill_bests", "member_id"),
    Column("rank_roles", "member_id"),
    Column("bars", "member_id"),
)
"""These rows are the member's alone, and are deleted."""

SHARED = (
    Column("fighters", "owner_id"),
    Column("bouts", "owner_id"),
    Column("match_players", "player_id"),
    Column("pig_results", "member_id"),
    Column("pig_records", "member_id"),
    Column("ratings", "member_id"),
    Column("reigns", "last_rival_id"),
    Column("votes", "voter_id"),
    Column("guilds", "leader_id"),
    Column("host_log", "host_id"),
    Column("host_log", "member_id"),
    Column("sessions", "dm_id"),
    Column("session_cast", "member_id"),
    Column("session_log", "member_id"),
)
"""These rows are part of others' history, and get a stand-in's id."""

DOCUMENTS = {
    Column("nights", "fight_list"): "id",
    Column("tournaments", "document"): "id",
    Column("venues", "document"): "id",
    Column("errands", "document"): "id",
    Column("schedules", "document"): "server_id",
}
"""JSON with members' ids somewhere in it, each with its table's key. Matches and sessions have modules of their own."""

_FIGHTERS = "SELECT id FROM fighters WHERE server_id = ? AND owner_id = ?"
_BY_FIGHTER = {
    "styles": f"SELECT * FROM styles WHERE fighter_id IN ({_FIGHTERS})",
    "accounts": "SELECT a.* FROM fighters f JOIN accounts a ON a.server_id = f.server_id AND a.id = f.id"
    " WHERE f.server_id = ? AND f.owner_id = ?",
    "reigns": f"SELECT * FROM reigns WHERE fighter_id IN ({_FIGHTERS})",
    "ledger": f"SELECT l.*, r.ware FROM ({_FIGHTERS}) f JOIN ledger l ON l.payer = f.id OR l.payee = f.id"
    " LEFT JOIN receipts r ON r.entry_id = l.id ORDER BY l.id",
}
_PERSONAL = {
    "macros": "FROM macros WHERE scope = 'personal' AND holder_id = ?",
    "long_texts": "FROM long_texts WHERE user_id = ?",
}


async def servers_of(db: Reader, member_id: int) -> set[int]:
    """As far as anything but matches shows."""
    servers = set()
    for table, column in OWN + SHARED:
        rows = await db.all(f"SELECT DISTINCT server_id FROM {table} WHERE {column} = ?", member_id)
        servers |= {row[0] for row in rows}
    for table, column in DOCUMENTS:
        rows = await db.all(f"SELECT DISTINCT server_id FROM {table} WHERE {column} LIKE ?", f"%{member_id}%")
        servers |= {row[0] for row in rows}
    return servers


async def rows_of(db: Reader, column: Column, server_id: int, member_id: int) -> Sequence[Row]:
    query = f"SELECT * FROM {column.table} WHERE server_id = ? AND {column.name} = ?"
    return await db.all(query, server_id, member_id)


async def rows_of_fighters(db: Reader, server_id: int, member_id: int) -> dict[str, Sequence[Row]]:
    return {table: await db.all(query, server_id, member_id) for table, query in _BY_FIGHTER.items()}


async def personal_rows(db: Reader, member_id: int) -> dict[str, Sequence[Row]]:
    """By table, those that belong to no server."""
    return {table: await db.all(f"SELECT * {source}", member_id) for table, source in _PERSONAL.items()}


async def delete_personal(tx: Transaction, member_id: int) -> None:
    # Whoever presses Roll again on a long roll gets a copy of it under their own id.
    await tx.run(f"DELETE FROM long_texts WHERE digest IN (SELECT digest {_PERSONAL['long_texts']})", member_id)
    for source in _PERSONAL.values():
        await tx.run(f"DELETE {source}", member_id)


async def documents(db: Reader, column: Column, server_id: int, containing: str = "") -> dict[int, str]:
    rows = await db.all(
        f"SELECT {DOCUMENTS[column]}, {column.name} FROM {column.table} WHERE server_id = ? AND {column.name} LIKE ?",
        *(server_id, f"%{containing}%"),
    )
    return {row[0]: row[1] for row in rows}


async def save_document(tx: Transaction, column: Column, key: int, document: str) -> None:
    await tx.run(f"UPDATE {column.table} SET {column.name} = ? WHERE {DOCUMENTS[column]} = ?", document, key)


async def disown(tx: Transaction, server_id: int, member_id: int, stand_in: int) -> None:
    """Last of all, since nothing of the member's can be found afterwards."""
    await tx.run(f"DELETE FROM styles WHERE fighter_id IN ({_FIGHTERS})", server_id, member_id)
    for table, column in OWN:
        await tx.run(f"DELETE FROM {table} WHERE server_id = ? AND {column} = ?", server_id, member_id)
    for table, column in SHARED:
        query = f"UPDATE {table} SET {column} = ? WHERE server_id = ? AND {column} = ?"
        await tx.run(query, stand_in, server_id, member_id)


_NOT_MEMBERS = {
    "server": "settings.server_id fighters.server_id characters.server_id sessions.server_id matches.server_id",
    "channel": "sessions.channel_id matches.channel_id matches.parent_id",
    "match": "matches.id",
    "fighter": "fighters.id",
    "guild": "guilds.id",
    "night": "nights.id",
    "tournament": "tournaments.id",
    "role": "rank_roles.role_id",
}


async def other_meaning(db: Reader, id_: int) -> str | None:
    """What the id is known to stand for, if that is not a member."""
    for what, columns in _NOT_MEMBERS.items():
        for table, column in (one.split(".") for one in columns.split()):
            if await db.one(f"SELECT 1 FROM {table} WHERE {column} = ? LIMIT 1", id_):
                return what
    for table in ("venues", "schedules"):  # Their only member is the host.
        query = f"SELECT 1 FROM {table} WHERE document LIKE ? AND document NOT LIKE ?"
        if await db.one(query, f"%{id_}%", f'%"host_id":%{id_}%'):
            return "channel or message"
    return None
