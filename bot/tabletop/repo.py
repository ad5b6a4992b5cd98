"""The tabletop's tables, as exports, deletions and `critfizzle check` see them."""

from bot.db.tables import Table

RANDOM_TABLES = Table(
    "random_tables", owner="owner_id", json=["refers_to"], audited=["body", "refers_to"], label="tables"
)
CHARACTERS = Table(
    "characters", owner="owner_id", json=["sheet"], other_ids={"server_id": "server"}, label="characters"
)
SESSIONS = Table(
    "sessions",
    mentions=["dm_id"],
    json=["options"],
    other_ids={"server_id": "server", "channel_id": "channel"},
    label="sessions run",
)
CALLS = Table("session_calls", json=["document"])
LOG = Table("session_log", mentions=["member_id"], hidden=["quotes"])
TABLES = (
    Table("table_drafts", "server_id", owner="member_id"),
    RANDOM_TABLES,
    Table("monsters", owner="owner_id", json=["sheet"], label="monsters"),
    Table("character_rolls", "server_id", owner="owner_id"),
    CHARACTERS,
    SESSIONS,
    Table("session_players", "session_id", owner="member_id"),
    Table("session_cast", "session_id", mentions=["member_id"]),
    CALLS,
    Table("session_envelopes", owner="member_id"),
    LOG,
    Table("session_log_usage", "session_id", owner="member_id"),
    Table("session_log_authors", "line_id", owner="member_id"),
    Table("combats", "session_id", json=["state"]),
    Table("combat_history", json=["state"]),
)
