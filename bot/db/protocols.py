"""What a query needs of a database. `bot/db/drivers` supplies it for SQLite and for PostgreSQL."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Protocol, TypeVar

from bot.core.paging import Page, fetch_page

T = TypeVar("T")
Value = int | str | None

CONTAINS = "LIKE ? ESCAPE '!'"
"""A condition on text, whose value `containing` makes."""


def containing(part: str) -> str:
    return "%" + part.replace("!", "!!").replace("%", "!%").replace("_", "!_") + "%"


class StoreError(Exception):
    """The database cannot be used. The message is one line for the operator."""


class Row(Protocol):
    def __getitem__(self, column: int | str, /) -> Any: ...

    def __iter__(self) -> Iterator[Any]: ...

    def keys(self) -> Iterable[str]: ...


class Reader(ABC):
    """Runs queries that change nothing. Their SQL is what both databases take, with `?` for each value."""

    @abstractmethod
    async def all(self, sql: str, *values: Value) -> Sequence[Row]: ...

    async def one(self, sql: str, *values: Value) -> Row | None:
        return next(iter(await self.all(sql, *values)), None)

    async def value(self, sql: str, *values: Value) -> Any | None:
        """The first column of the first row, or `None` if there is no row."""
        row = await self.one(sql, *values)
        return row[0] if row else None

    async def column(self, sql: str, *values: Value) -> list[Any]:
        """The first column of each row."""
        return [row[0] for row in await self.all(sql, *values)]

    async def count(self, sql: str, *values: Value) -> int:
        """The value of a query that yields exactly one number."""
        [(number,)] = await self.all(sql, *values)
        return int(number)

    async def page(
        self, make: Callable[..., T], sql: str, *values: Value, order_by: str, number: int, count_sql: str = ""
    ) -> Page[T]:
        """One page of a query's rows, each passed to `make`. A `count_sql` can skip joins that only add columns."""

        async def fetch(limit: int, offset: int) -> list[T]:
            rows = await self.all(f"{sql} ORDER BY {order_by} LIMIT ? OFFSET ?", *values, limit, offset)
            return [make(*row) for row in rows]

        total = await self.count(count_sql or f"SELECT COUNT(*) FROM ({sql}) counted", *values)
        return await fetch_page(total, number, fetch)

    @abstractmethod
    async def tables(self) -> set[str]: ...


class Transaction(Reader):
    """Reads and writes that commit together or not at all."""

    @abstractmethod
    async def run(self, sql: str, *values: Value) -> None:
        """Its error may be raised only by the next read, or by the commit."""

    async def insert(self, table: str, **columns: Value) -> None:
        await self.run(_insert_sql(table, columns), *columns.values())

    async def upsert(self, table: str, key: Sequence[str], **columns: Value) -> None:
        """Insert the row, or update the one that has the same values in the `key` columns."""
        changes = ", ".join(f"{name} = excluded.{name}" for name in columns if name not in key)
        on_conflict = f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"
        await self.run(_insert_sql(table, columns) + on_conflict, *columns.values())

    @abstractmethod
    async def insert_all(self, table: str, columns: Sequence[str], rows: Sequence[Row]) -> None: ...

    @asynccontextmanager
    async def savepoint(self, undone_by: tuple[type[Exception], ...]) -> AsyncIterator[None]:
        """One of those errors rolls back only the block, so the transaction can go on once it is caught."""
        await self.run("SAVEPOINT step")
        try:
            yield
        except undone_by:
            await self.run("ROLLBACK TO step")
            await self.run("RELEASE step")
            raise
        await self.run("RELEASE step")


def _insert_sql(table: str, columns: Collection[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"


class ReadSnapshot(Reader):
    """The whole database as it stood at one moment, whatever has been written since."""

    @abstractmethod
    def batches(self, sql: str, size: int) -> AsyncIterator[Sequence[Row]]: ...

    @abstractmethod
    async def integrity_problems(self) -> list[str]:
        """What the database's own integrity and foreign key checks find."""


class Driver(Protocol):
    @property
    def reader(self) -> Reader:
        """It never sees an open transaction's writes."""

    def transaction(self, server_id: int) -> AbstractAsyncContextManager[Transaction]:
        """One at a time for each server. An exception or a cancelled task rolls everything back."""

    def migration_transaction(self) -> AbstractAsyncContextManager[Transaction]:
        """A transaction for migrating or filling the whole database, however long that takes."""

    async def erase_deleted(self) -> None:
        """Drop the old copies of deleted rows from the disk, as far as possible without blocking other work."""

    async def close(self) -> None: ...
