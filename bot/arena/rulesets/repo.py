"""The SQL for a server's imported ruleset, and for an upload that waits to be confirmed."""

from bot.db.protocols import Reader, Transaction


async def imported(db: Reader, server_id: int) -> str | None:
    return await db.value("SELECT source FROM imported_rulesets WHERE server_id = ?", server_id)


async def pending(db: Reader, server_id: int) -> str | None:
    return await db.value("SELECT source FROM pending_rulesets WHERE server_id = ?", server_id)


async def save_pending(tx: Transaction, server_id: int, source: str) -> None:
    await tx.upsert("pending_rulesets", ["server_id"], server_id=server_id, source=source)


async def save_imported(tx: Transaction, server_id: int, source: str) -> None:
    """Also clears it as the pending upload."""
    await tx.upsert("imported_rulesets", ["server_id"], server_id=server_id, source=source)
    await tx.run("DELETE FROM pending_rulesets WHERE server_id = ? AND source = ?", server_id, source)


async def delete_imported(tx: Transaction, server_id: int) -> None:
    await tx.run("DELETE FROM imported_rulesets WHERE server_id = ?", server_id)
