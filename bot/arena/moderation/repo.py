"""What hosts and the audience have ruled: the log of hosts' acts, bars, and votes for the roleplay purse."""

from bot.arena.departures.repo import member_hash
from bot.arena.moderation.rules import Act
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction

_CONCERNING = "server_id = ? AND (? = 0 OR ? IN (host_id, member_id))"


_COLUMNS = ", ".join(Act._fields)


async def record(tx: Transaction, server_id: int, act: Act) -> None:
    marks = ", ".join("?" * len(act))
    await tx.run(f"INSERT INTO host_log (id, server_id, {_COLUMNS}) VALUES (?, ?, {marks})", new_id(), server_id, *act)


async def act_count(db: Reader, server_id: int, member_id: int) -> int:
    """The acts by or about that member; with 0, all."""
    return await db.count(f"SELECT COUNT(*) FROM host_log WHERE {_CONCERNING}", server_id, member_id, member_id)


async def acts(db: Reader, server_id: int, member_id: int, limit: int, offset: int) -> list[Act]:
    """Newest first."""
    rows = await db.all(
        f"SELECT {_COLUMNS} FROM host_log WHERE {_CONCERNING} ORDER BY id DESC LIMIT ? OFFSET ?",
        *(server_id, member_id, member_id, limit, offset),
    )
    return [Act(*row) for row in rows]


async def barred_until(db: Reader, server_id: int, member_id: int) -> int:
    """A host's latest word goes before a bar from which the member departed."""
    return await db.count(
        "SELECT COALESCE((SELECT ends_at FROM bars WHERE server_id = ? AND member_id = ?),"
        " (SELECT barred_until FROM departures WHERE server_id = ? AND member_hash = ?), 0)",
        *(server_id, member_id, server_id, member_hash(server_id, member_id)),
    )


async def bar(tx: Transaction, server_id: int, member_id: int, until: int) -> None:
    await tx.run(
        "INSERT INTO bars VALUES (?, ?, ?) ON CONFLICT (server_id, member_id) DO UPDATE SET ends_at = excluded.ends_at",
        *(server_id, member_id, until),
    )


async def vote(tx: Transaction, server_id: int, match_id: int, fighter_id: int, voter_id: int) -> int:
    """Returns the fighter's votes for that fight. A second by the same voter changes nothing."""
    await tx.run(
        "INSERT INTO votes VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", match_id, fighter_id, voter_id, server_id
    )
    return await tx.count("SELECT COUNT(*) FROM votes WHERE match_id = ? AND fighter_id = ?", match_id, fighter_id)
