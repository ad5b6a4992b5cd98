"""The names and sentences in the Arena's rows that a deletion rewrites."""

from typing import NamedTuple

from bot.db.protocols import Reader, Transaction


class Tenure(NamedTuple):
    """While a fighter bore a name. Before and after, it may be another's."""

    name: str
    since: int
    until: int | None


class Logged(NamedTuple):
    id: int
    at: int
    host_id: int | None
    member_id: int | None
    what: str
    why: str
    tournament_name: str | None


async def tenures(db: Reader, server_id: int, member_id: int) -> list[Tenure]:
    query = "SELECT name, created_at, retired_at FROM fighters WHERE server_id = ? AND owner_id = ?"
    return [Tenure(*row) for row in await db.all(query, server_id, member_id)]


async def others_names(db: Reader, server_id: int, member_id: int) -> set[str]:
    query = "SELECT name FROM fighters WHERE server_id = ? AND owner_id <> ?"
    return {row[0] for row in await db.all(query, server_id, member_id)}


async def rename_fighters(tx: Transaction, server_id: int, member_id: int, name: str, name_key: str) -> None:
    """They must be retired."""
    query = "UPDATE fighters SET name = ?, name_key = ? WHERE server_id = ? AND owner_id = ?"
    await tx.run(query, name, name_key, server_id, member_id)


async def guilds_led(db: Reader, server_id: int, member_id: int) -> list[int]:
    """The disbanded included."""
    query = "SELECT id FROM guilds WHERE server_id = ? AND leader_id = ?"
    return [row[0] for row in await db.all(query, server_id, member_id)]


async def guilds_of_one(db: Reader, server_id: int, member_id: int) -> set[int]:
    """Those that the member leads or led last, and that nobody else is in or is fighting for."""
    rows = await db.all(
        "SELECT id FROM guilds g WHERE server_id = ? AND leader_id = ?"
        " AND NOT EXISTS (SELECT 1 FROM fighters WHERE guild_id = g.id AND owner_id <> g.leader_id)"
        " AND NOT EXISTS (SELECT 1 FROM bouts WHERE guild_id = g.id AND result IS NULL AND owner_id <> g.leader_id)",
        *(server_id, member_id),
    )
    return {row[0] for row in rows}


async def rename_guilds(tx: Transaction, server_id: int, member_id: int, name: str, name_key: str) -> None:
    query = "UPDATE guilds SET name = ?, name_key = ? WHERE server_id = ? AND leader_id = ? AND disbanded_at > 0"
    await tx.run(query, name, name_key, server_id, member_id)


async def tournament_ids(db: Reader, server_id: int) -> list[int]:
    return [row[0] for row in await db.all("SELECT id FROM tournaments WHERE server_id = ?", server_id)]


async def host_log(db: Reader, server_id: int) -> list[Logged]:
    query = f"SELECT {', '.join(Logged._fields)} FROM host_log WHERE server_id = ? ORDER BY id"
    return [Logged(*row) for row in await db.all(query, server_id)]


async def reword(tx: Transaction, act: Logged) -> None:
    await tx.run(
        "UPDATE host_log SET what = ?, why = ?, tournament_name = ? WHERE id = ?",
        act.what,
        act.why,
        act.tournament_name,
        act.id,
    )
