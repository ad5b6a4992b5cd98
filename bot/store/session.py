"""What a query needs of a connection."""

import sqlite3

import aiosqlite

Row = sqlite3.Row
Value = int | str | None
_Statement = tuple[str, tuple[Value, ...]]


class StoreError(Exception):
    """The database cannot be used. The message is one line for the operator."""


class Reader:
    """Runs queries that change nothing."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def all(self, sql: str, *values: Value) -> list[Row]:
        return list(await self._connection.execute_fetchall(sql, values))

    async def one(self, sql: str, *values: Value) -> Row | None:
        return next(iter(await self.all(sql, *values)), None)

    async def count(self, sql: str, *values: Value) -> int:
        """The value of a query that yields exactly one number."""
        [(number,)] = await self.all(sql, *values)
        return int(number)


class Transaction(Reader):
    """Reads and writes that commit together or not at all.

    A trip to the connection's thread costs more than most statements do. So a write waits to travel with the next read
    or the commit, and that is also where its error is raised.
    """

    def __init__(self, connection: aiosqlite.Connection) -> None:
        super().__init__(connection)
        self._waiting: list[_Statement] = [("BEGIN IMMEDIATE", ())]

    async def all(self, sql: str, *values: Value) -> list[Row]:
        statements, self._waiting = [*self._waiting, (sql, values)], []
        # aiosqlite has no public way to run several statements with parameters in one trip.
        rows: list[Row] = await self._connection._execute(_run_all, self._connection._conn, statements)  # type: ignore[no-untyped-call]
        return rows

    async def run(self, sql: str, *values: Value) -> None:
        self._waiting.append((sql, values))

    async def commit(self) -> None:
        await self.all("COMMIT")


def _run_all(connection: sqlite3.Connection, statements: list[_Statement]) -> list[Row]:
    """Returns the rows of the last."""
    for sql, values in statements:
        rows = connection.execute(sql, values).fetchall()
    return rows
