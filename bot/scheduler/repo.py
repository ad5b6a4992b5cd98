"""Each server's next wake-up, and its outbox (the table `errands`), whose items are opaque JSON here."""

from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.tables import Table

OUTBOX = Table("errands", document="document", json=["document"])
"""Only the Arena queues items that name members, and its privacy hook redacts them."""
TABLES = (OUTBOX, Table("wakeups", "server_id"))


async def wake(tx: Transaction, server_id: int) -> None:
    """Make the server's wake-up due now."""
    await tx.run("INSERT INTO wakeups VALUES (?, 0) ON CONFLICT (server_id) DO UPDATE SET at = 0", server_id)


async def postpone(tx: Transaction, server_id: int, until: int | None, *, if_at: int | None = None) -> None:
    """`None` deletes the wake-up. With `if_at`, nothing changes unless it is still set to that time."""
    condition = "server_id = ? AND at = COALESCE(?, at)"
    if until is None:
        await tx.run(f"DELETE FROM wakeups WHERE {condition}", server_id, if_at)
    else:
        await tx.run(f"UPDATE wakeups SET at = ? WHERE {condition}", until, server_id, if_at)


async def due_by(db: Reader, moment: int) -> list[int]:
    return await db.column("SELECT server_id FROM wakeups WHERE at <= ? ORDER BY at", moment)


async def next_wakeup(db: Reader) -> int | None:
    return await db.value("SELECT at FROM wakeups ORDER BY at LIMIT 1")


async def add_item(tx: Transaction, server_id: int, document: str) -> None:
    await wake(tx, server_id)
    await tx.run("INSERT INTO errands (id, server_id, document) VALUES (?, ?, ?)", new_id(), server_id, document)


async def outbox_items(db: Reader, server_id: int) -> list[tuple[int, str]]:
    """Oldest first."""
    rows = await db.all("SELECT id, document FROM errands WHERE server_id = ? ORDER BY id", server_id)
    return [(id_, document) for id_, document in rows]


async def delete_item(tx: Transaction, item_id: int) -> None:
    await tx.run("DELETE FROM errands WHERE id = ?", item_id)
