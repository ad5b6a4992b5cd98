"""The SQL for the hosts' log and for bars on members."""

from bot.arena.moderation.rules import Act
from bot.arena.repo import member_hash
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction

_BY_OR_ABOUT = "server_id = ? AND (? = 0 OR ? IN (host_id, member_id))"


async def record(tx: Transaction, server_id: int, act: Act) -> None:
    await tx.insert("host_log", id=new_id(), server_id=server_id, **act._asdict())


async def act_count(db: Reader, server_id: int, member_id: int) -> int:
    """The acts by or about that member; with 0, all."""
    return await db.count(f"SELECT COUNT(*) FROM host_log WHERE {_BY_OR_ABOUT}", server_id, member_id, member_id)


async def acts(db: Reader, server_id: int, member_id: int, limit: int, offset: int) -> list[Act]:
    """Newest first."""
    rows = await db.all(
        f"SELECT {', '.join(Act._fields)} FROM host_log WHERE {_BY_OR_ABOUT} ORDER BY id DESC LIMIT ? OFFSET ?",
        *(server_id, member_id, member_id, limit, offset),
    )
    return [Act(*row) for row in rows]


async def barred_until(db: Reader, server_id: int, member_id: int) -> int:
    """Falls back to a bar from before the member deleted their data, unless a host has set one since."""
    return await db.count(
        "SELECT COALESCE((SELECT ends_at FROM bars WHERE server_id = ? AND member_id = ?),"
        " (SELECT barred_until FROM departures WHERE server_id = ? AND member_hash = ?), 0)",
        *(server_id, member_id, server_id, member_hash(server_id, member_id)),
    )


async def bar(tx: Transaction, server_id: int, member_id: int, until: int) -> None:
    await tx.upsert("bars", ["server_id", "member_id"], server_id=server_id, member_id=member_id, ends_at=until)
