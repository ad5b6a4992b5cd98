"""Running statements on a SQLite connection, and telling an outage from a mistake."""

import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import aiosqlite

from bot.core.errors import Unavailable
from bot.db.protocols import Reader, Row, Value

_OUTAGES = {
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_READONLY: "this user may not write to it or to its folder",
    sqlite3.SQLITE_CANTOPEN: "this user may not write to it or to its folder",
}
Statement = tuple[str, tuple[Value, ...]]


@dataclass(slots=True)
class _Batch:
    """A query's values, and the statements to run before it."""

    earlier: Sequence[Statement]
    values: tuple[Value, ...]

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)


class BatchingConnection(sqlite3.Connection):
    """The `factory` for aiosqlite, which makes one trip to its thread for each `execute`, and so for each batch."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        if isinstance(parameters, _Batch):
            for statement in parameters.earlier:
                super().execute(*statement)
            parameters = parameters.values
        return super().execute(sql, parameters)


class Queries(Reader):
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def all(self, sql: str, *values: Value) -> Sequence[Row]:
        return await self._send((), sql, values)

    async def tables(self) -> set[str]:
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        return {row["name"] for row in await self.all(query)}

    async def _send(self, earlier: Sequence[Statement], sql: str, values: tuple[Value, ...]) -> list[Row]:
        try:
            return list(await self._connection.execute_fetchall(sql, _Batch(earlier, values)))
        except sqlite3.OperationalError as error:
            if cause := outage_cause(error):
                raise Unavailable(cause) from error
            raise


def outage_cause(error: sqlite3.Error) -> str | None:
    return _OUTAGES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)  # The low byte is the primary code.
