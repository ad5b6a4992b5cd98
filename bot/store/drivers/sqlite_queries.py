"""Running statements on a SQLite connection, and telling an outage from a mistake."""

import sqlite3
from collections.abc import Sequence

import aiosqlite

from bot.store.session import Reader, Row, Unavailable, Value

_OUTAGES = {
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_READONLY: "this user may not write to it or to its folder",
    sqlite3.SQLITE_CANTOPEN: "this user may not write to it or to its folder",
}
Statement = tuple[str, tuple[Value, ...]]


class Queries(Reader):
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        return await self._send([(sql, values)])

    async def tables(self) -> set[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        return {row["name"] for row in await self.all(query)}

    async def _send(self, statements: list[Statement]) -> list[Row]:
        # aiosqlite has no public way to run several statements with parameters in one trip.
        rows: list[Row] = await self._connection._execute(_run_all, self._connection._conn, statements)  # type: ignore[no-untyped-call]
        return rows


def _run_all(connection: sqlite3.Connection, statements: list[Statement]) -> list[Row]:
    """Returns the rows of the last."""
    try:
        for sql, values in statements:
            rows = connection.execute(sql, values).fetchall()
    except sqlite3.OperationalError as error:
        if cause := outage_behind(error):
            raise Unavailable(cause) from error
        raise
    return rows


def outage_behind(error: sqlite3.Error) -> str | None:
    return _OUTAGES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)  # The higher bits say more than we need.
