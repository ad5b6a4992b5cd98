"""Each server's settings, as one document, and the texts that buttons refer to by digest."""

from bot.db.protocols import Reader, Transaction


async def get_settings(db: Reader, server_id: int) -> str | None:
    return await db.value("SELECT document FROM settings WHERE server_id = ?", server_id)


async def put_settings(tx: Transaction, server_id: int, document: str) -> None:
    await tx.upsert("settings", ["server_id"], server_id=server_id, document=document)


async def get_payload(db: Reader, digest: str) -> str | None:
    return await db.value("SELECT body FROM long_texts WHERE digest = ? LIMIT 1", digest)


async def put_payload(tx: Transaction, user_id: int, digest: str, body: str, now: int) -> None:
    await tx.upsert("long_texts", ["digest", "user_id"], digest=digest, user_id=user_id, body=body, kept_at=now)


async def delete_payloads_before(tx: Transaction, moment: int) -> None:
    await tx.run("DELETE FROM long_texts WHERE kept_at < ?", moment)


async def keep_newest_payloads(tx: Transaction, user_id: int, count: int, *, besides: str) -> None:
    newest = "SELECT digest FROM long_texts WHERE user_id = ? AND digest <> ? ORDER BY kept_at DESC LIMIT ?"
    query = f"DELETE FROM long_texts WHERE user_id = ? AND digest NOT IN ({newest})"
    await tx.run(query, user_id, user_id, besides, count)


async def delete_payloads_of(tx: Transaction, user_id: int) -> None:
    """Whoever presses Roll again on a long roll gets a copy of it under their own id."""
    await tx.run("DELETE FROM long_texts WHERE digest IN (SELECT digest FROM long_texts WHERE user_id = ?)", user_id)
