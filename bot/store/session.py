"""What a query needs of a connection."""

import sqlite3

import aiosqlite

Row = sqlite3.Row
Value = int | str | None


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
    """Reads and writes that commit together or not at all."""

    async def run(self, sql: str, *values: Value) -> int:
        """Returns the number of rows changed."""
        return (await self._connection.execute(sql, values)).rowcount
