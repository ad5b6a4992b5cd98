"""Each server's settings, as one document, and the texts that buttons refer to by digest."""

from bot.db.protocols import Reader, Transaction


async def get_settings(db: Reader, server_id: int) -> str | None:
    row = await db.one("SELECT document FROM settings WHERE server_id = ?", server_id)
    return row["document"] if row else None


async def put_settings(tx: Transaction, server_id: int, document: str) -> None:
    await tx.run(
        "INSERT INTO settings VALUES (?, ?) ON CONFLICT (server_id) DO UPDATE SET document = excluded.document",
        server_id,
        document,
    )


async def get_payload(db: Reader, digest: str) -> str | None:
    row = await db.one("SELECT body FROM long_texts WHERE digest = ? LIMIT 1", digest)
    return row["body"] if row else None


async def put_payload(tx: Transaction, user_id: int, digest: str, body: str, now: int) -> None:
    await tx.run(
        """
        INSERT INTO long_texts (digest, user_id, body, kept_at) VALUES (?, ?, ?, ?)
        ON CONFLICT (digest, user_id) DO UPDATE SET kept_at = excluded.kept_at
        """,
        digest,
        user_id,
        body,
        now,
    )


async def delete_payloads_before(tx: Transaction, moment: int) -> None:
    await tx.run("DELETE FROM long_texts WHERE kept_at < ?", moment)


async def keep_newest_payloads(tx: Transaction, user_id: int, count: int, *, besides: str) -> None:
    await tx.run(
        """
        DELETE FROM long_texts WHERE user_id = ? AND digest NOT IN
            (SELECT digest FROM long_texts WHERE user_id = ? AND digest <> ? ORDER BY kept_at DESC LIMIT ?)
        """,
        user_id,
        user_id,
        besides,
        count,
    )


async def delete_payloads_of(tx: Transaction, user_id: int) -> None:
    """Whoever presses Roll again on a long roll gets a copy of it under their own id."""
    await tx.run("DELETE FROM long_texts WHERE digest IN (SELECT digest FROM long_texts WHERE user_id = ?)", user_id)
