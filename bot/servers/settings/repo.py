"""Each server's settings, as one document."""

from bot.db.protocols import Reader, Transaction


async def load(db: Reader, server_id: int) -> str | None:
    row = await db.one("SELECT document FROM settings WHERE server_id = ?", server_id)
    return row["document"] if row else None


async def save(tx: Transaction, server_id: int, document: str) -> None:
    await tx.run(
        "INSERT INTO settings VALUES (?, ?) ON CONFLICT (server_id) DO UPDATE SET document = excluded.document",
        server_id,
        document,
    )
