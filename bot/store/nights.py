"""Arena nights."""

from typing import NamedTuple

from bot.store.session import Reader, Transaction


class Night(NamedTuple):
    id: int
    ends_at: int


async def open_at(db: Reader, server_id: int, moment: int) -> Night | None:
    row = await db.one("SELECT id, ends_at FROM nights WHERE server_id = ? AND ends_at > ?", server_id, moment)
    return Night(*row) if row else None


async def insert(tx: Transaction, server_id: int, night: Night, host_id: int, at: int) -> None:
    await tx.run(
        "INSERT INTO nights (id, server_id, opened_by, opened_at, ends_at) VALUES (?, ?, ?, ?, ?)",
        *(night.id, server_id, host_id, at, night.ends_at),
    )


async def end(tx: Transaction, night_id: int, at: int) -> None:
    await tx.run("UPDATE nights SET ends_at = ? WHERE id = ?", at, night_id)
