"""How a feature describes its tables, and the queries that work on any table so described."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.core.redaction import is_readable
from bot.db.protocols import Reader, ReadSnapshot, Row, Transaction

BATCH_SIZE = 200
"""Rows. Other servers wait while a batch is deleted."""


class KeyRange(NamedTuple):
    after: int
    last: int


@dataclass(frozen=True, eq=False)
class Table:
    """What exports, deletions and `critfizzle check` need to know. tests/privacy fails for an undeclared table."""

    name: str
    key: str = "id"
    """The first column of the primary key."""
    _: KW_ONLY
    owner: str | None = None
    """The column that names the member who alone owns a row. The row is deleted with them."""
    mentions: Sequence[str] = ()
    """The columns that name members in shared history. A stand-in's id replaces theirs."""
    document: str | None = None
    """A JSON column with members' ids somewhere in it. It is searched and exported, but a hook must redact it."""
    of_server: str | None = "server_id = ?"
    """The condition that selects a server's rows, if any belong to one."""
    personal: str | None = None
    """The condition that selects a member's rows outside any server."""
    json: Sequence[str] = ()
    """The columns that an export writes as JSON."""
    audited: Sequence[str] | None = None
    """The columns that `critfizzle check` parses as JSON, if not the same ones."""
    hidden: Sequence[str] = ()
    """The columns that no export has."""
    other_ids: Mapping[str, str] = field(default_factory=dict)
    """By column, what its ids stand for, such as "channel". An operator cannot delete one as if it were a member."""
    label: str | None = None
    """What the summary before an operator's deletion calls these rows, if it counts them."""

    @property
    def member_columns(self) -> list[str]:
        return [self.owner, *self.mentions] if self.owner else list(self.mentions)

    @property
    def audited_json(self) -> Sequence[str]:
        return self.json if self.audited is None else self.audited

    async def has_id(self, db: Reader, column: str, id_: int) -> bool:
        return await db.one(f"SELECT 1 FROM {self.name} WHERE {column} = ? LIMIT 1", id_) is not None

    async def servers_with(self, db: Reader, member: int) -> set[int]:
        query, found = f"SELECT DISTINCT server_id FROM {self.name} WHERE", set[int]()
        for column in self.member_columns:
            found.update(await db.column(f"{query} {column} = ?", member))
        if self.document:
            found.update(await db.column(f"{query} {self.document} LIKE ?", f"%{member}%"))
        return found

    async def member_rows(self, db: Reader, server_id: int, member: int) -> list[Row]:
        rows: list[Row] = []
        for column in self.member_columns:
            rows += await db.all(f"SELECT * FROM {self.name} WHERE server_id = ? AND {column} = ?", server_id, member)
        return rows

    async def remove_member(self, tx: Transaction, server_id: int, member: int, stand_in: int) -> None:
        if self.owner:
            await tx.run(f"DELETE FROM {self.name} WHERE server_id = ? AND {self.owner} = ?", server_id, member)
        for column in self.mentions:
            query = f"UPDATE {self.name} SET {column} = ? WHERE server_id = ? AND {column} = ?"
            await tx.run(query, stand_in, server_id, member)

    async def personal_rows(self, db: Reader, member: int) -> Sequence[Row]:
        return await db.all(f"SELECT * FROM {self.name} WHERE {self.personal}", member) if self.personal else []

    async def delete_personal(self, tx: Transaction, member: int) -> None:
        if self.personal:
            await tx.run(f"DELETE FROM {self.name} WHERE {self.personal}", member)

    async def documents(self, db: Reader, server_id: int, containing: str = "") -> dict[int, str]:
        """The `document` of each of the server's rows, by key."""
        if not self.document:
            return {}
        query = f"SELECT {self.key}, {self.document} FROM {self.name} WHERE server_id = ? AND {self.document} LIKE ?"
        return {row[0]: row[1] for row in await db.all(query, server_id, f"%{containing}%")}

    async def unreadable(self, db: Reader, column: str, type_: type, **where: int) -> list[int]:
        """The keys of the rows, among those with these values, whose JSON in `column` is not a `type_`."""
        condition = " AND ".join(f"{name} = ?" for name in where)
        rows = await db.all(f"SELECT {self.key}, {column} FROM {self.name} WHERE {condition}", *where.values())
        adapter = TypeAdapter[object](type_)
        return [key for key, text in rows if not is_readable(adapter, text)]

    async def all_texts(self, db: ReadSnapshot, column: str) -> AsyncIterator[Row]:
        """The key and that column, of every row."""
        async for batch in db.batches(f"SELECT {self.key}, {column} FROM {self.name}", BATCH_SIZE):
            for row in batch:
                yield row

    async def overwrite(self, tx: Transaction, column: str, key: int, text: str) -> None:
        await tx.run(f"UPDATE {self.name} SET {column} = ? WHERE {self.key} = ?", text, key)

    async def delete(self, tx: Transaction, key: int) -> None:
        await tx.run(f"DELETE FROM {self.name} WHERE {self.key} = ?", key)

    async def count_of_server(self, db: Reader, server_id: int) -> int:
        if not self.of_server:
            return 0
        return await db.count(f"SELECT COUNT(*) FROM {self.name} WHERE {self.of_server}", server_id)

    async def server_rows(self, db: ReadSnapshot, server_id: int) -> AsyncIterator[Row]:
        if not self.of_server:
            return
        query = f"SELECT * FROM {self.name} WHERE {self.of_server}".replace("?", f"{server_id:d}")
        async for batch in db.batches(query, BATCH_SIZE):
            for row in batch:
                yield row

    async def server_batches(self, db: Reader, server_id: int) -> AsyncIterator[KeyRange]:
        """Ranges that hold rows of the server. They go by key, since the largest tables have no index by server."""
        if not self.of_server:
            return
        after, ahead = 0, f"SELECT {self.key} FROM {self.name} WHERE {self.key} > ? ORDER BY {self.key} LIMIT ?"
        while last := await db.count(f"SELECT COALESCE(MAX({self.key}), 0) FROM ({ahead}) slice", after, BATCH_SIZE):
            if await db.one(f"SELECT 1 {self._from_batch} LIMIT 1", after, last, server_id):
                yield KeyRange(after, last)
            after = last

    async def delete_batch(self, tx: Transaction, server_id: int, batch: KeyRange) -> None:
        await tx.run(f"DELETE {self._from_batch}", *batch, server_id)

    @property
    def _from_batch(self) -> str:
        return f"FROM {self.name} WHERE {self.key} > ? AND {self.key} <= ? AND {self.of_server}"
