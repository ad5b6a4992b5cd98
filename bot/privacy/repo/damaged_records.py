"""What a deletion needs in order to get past a stored document that cannot be read."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.db.protocols import Reader, Transaction
from bot.privacy.repo.holdings import Column


@asynccontextmanager
async def savepoint(tx: Transaction, undone_by: tuple[type[Exception], ...]) -> AsyncIterator[None]:
    """One of those errors takes back what the block wrote, and leaves the transaction fit to go on."""
    await tx.run("SAVEPOINT step")
    try:
        yield
    except undone_by:
        await tx.run("ROLLBACK TO step")
        await tx.run("RELEASE step")
        raise
    await tx.run("RELEASE step")


async def texts(db: Reader, column: Column, server_id: int, key: str, value: int) -> dict[int, str]:
    """By id, those of the server's rows whose `key` has that value."""
    query = f"SELECT id, {column.name} FROM {column.table} WHERE server_id = ? AND {key} = ?"
    return {row[0]: row[1] for row in await db.all(query, server_id, value)}


async def overwrite(tx: Transaction, column: Column, row_id: int, text: str) -> None:
    await tx.run(f"UPDATE {column.table} SET {column.name} = ? WHERE id = ?", text, row_id)


async def delete(tx: Transaction, column: Column, row_id: int) -> None:
    await tx.run(f"DELETE FROM {column.table} WHERE id = ?", row_id)


async def has_ended(db: Reader, session_id: int) -> bool:
    return await db.one("SELECT 1 FROM sessions WHERE id = ? AND ended_at IS NOT NULL", session_id) is not None
