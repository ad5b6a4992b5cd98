"""The tables that the features declare."""

from bot.app.games import MATCH_TYPES
from bot.app.offline import ReadOnlyDriver
from bot.db.hooks import tables_of
from bot.db.store import Store
from bot.services import Services

TABLES = tables_of(Services(Store(ReadOnlyDriver(None)), MATCH_TYPES, lambda: 0).privacy_hooks())
SERVER_TABLES = [table for table in TABLES if table.of_server]
ID_COLUMNS = {(table.name, column) for table in TABLES for column in (*table.member_columns, table.document) if column}
"""Those that may hold a member's id."""
