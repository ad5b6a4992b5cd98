"""The SQL for the hosts' log and for bars on members."""

from bot.arena.moderation.rules import Act
from bot.arena.repo import member_hash
from bot.core.paging import Page
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction


async def record(tx: Transaction, server_id: int, act: Act) -> None:
    await tx.insert("host_log", id=new_id(), server_id=server_id, **act._asdict())


async def acts(db: Reader, server_id: int, member_id: int, number: int) -> Page[Act]:
    """One page of the acts by or about that member, newest first. A `member_id` of 0 means everyone."""
    columns = ", ".join(Act._fields)
    query = f"SELECT {columns} FROM host_log WHERE server_id = ? AND (? = 0 OR ? IN (host_id, member_id))"
    return await db.page(Act, query, server_id, member_id, member_id, order_by="id DESC", number=number)


async def barred_until(db: Reader, server_id: int, member_id: int) -> int:
    """Falls back to a bar from before the member deleted their data, unless a host has set one since."""
    query = (
        "SELECT COALESCE((SELECT ends_at FROM bars WHERE server_id = ? AND member_id = ?),"
        " (SELECT barred_until FROM departures WHERE server_id = ? AND member_hash = ?), 0)"
    )
    return await db.count(query, server_id, member_id, server_id, member_hash(server_id, member_id))


async def bar(tx: Transaction, server_id: int, member_id: int, until: int) -> None:
    await tx.upsert("bars", ["server_id", "member_id"], server_id=server_id, member_id=member_id, ends_at=until)
