"""The SQL for guilds and their invitations."""

from bot.arena.guilds.rules import Guild
from bot.core.paging import Page
from bot.db.protocols import Reader, Transaction

_SELECT = (
    "SELECT g.id, g.server_id, g.name, g.leader_id, g.tithe,"
    " COALESCE((SELECT balance FROM accounts a WHERE a.server_id = g.server_id AND a.id = g.id), 0),"
    " (SELECT COALESCE(SUM(guild_owes), 0) FROM bouts b WHERE b.guild_id = g.id AND result IS NULL),"
    " (SELECT COUNT(*) FROM fighters f WHERE f.guild_id = g.id), g.wins, g.losses"
    " FROM guilds g WHERE g.server_id = ? AND disbanded_at IS NULL"
)


async def get(db: Reader, server_id: int, guild_id: int) -> Guild | None:
    row = await db.one(f"{_SELECT} AND g.id = ?", server_id, guild_id)
    return Guild(*row) if row else None


async def names(db: Reader, server_id: int) -> dict[int, str]:
    query = "SELECT id, name FROM guilds WHERE server_id = ? AND disbanded_at IS NULL ORDER BY name_key"
    rows = await db.all(query, server_id)
    return {row["id"]: row["name"] for row in rows}


async def standings(db: Reader, server_id: int, number: int) -> Page[Guild]:
    return await db.page(Guild, _SELECT, server_id, order_by="wins DESC, losses, g.id", number=number)


async def fighting_for(db: Reader, guild_id: int) -> list[int]:
    """The ids of the fighters who are fighting for the guild now."""
    return sorted(await db.column("SELECT fighter_id FROM bouts WHERE guild_id = ? AND result IS NULL", guild_id))


async def insert(tx: Transaction, guild: Guild, name_key: str, at: int) -> None:
    query = (
        "INSERT INTO guilds (id, server_id, name, name_key, leader_id, tithe, founded_at) VALUES (?, ?, ?, ?, ?, ?, ?)"
    )
    await tx.run(query, guild.id, guild.server_id, guild.name, name_key, guild.leader_id, guild.tithe, at)


async def save(tx: Transaction, guild: Guild) -> None:
    await tx.run("UPDATE guilds SET leader_id = ?, tithe = ? WHERE id = ?", guild.leader_id, guild.tithe, guild.id)


async def count_result(tx: Transaction, match_id: int, fighter_id: int, result: str) -> None:
    """Adds a bout's result to the record of the guild that it was fought for, if any."""
    query = (
        "UPDATE guilds SET wins = wins + ?, losses = losses + ?"
        " WHERE id = (SELECT guild_id FROM bouts WHERE match_id = ? AND fighter_id = ?)"
    )
    await tx.run(query, int(result == "win"), int(result == "loss"), match_id, fighter_id)


async def disband(tx: Transaction, guild_id: int, at: int) -> None:
    await tx.run("UPDATE fighters SET guild_id = NULL WHERE guild_id = ?", guild_id)
    await tx.run("DELETE FROM guild_invitations WHERE guild_id = ?", guild_id)
    await tx.run("UPDATE guilds SET disbanded_at = ? WHERE id = ?", at, guild_id)


async def invite(tx: Transaction, guild: Guild, member_id: int) -> None:
    query = "INSERT INTO guild_invitations VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    await tx.run(query, guild.id, member_id, guild.server_id)


async def use_invitation(tx: Transaction, guild_id: int, member_id: int) -> bool:
    """Returns whether there was one."""
    source = "FROM guild_invitations WHERE guild_id = ? AND member_id = ?"
    invited = await tx.one(f"SELECT 1 {source}", guild_id, member_id)
    await tx.run(f"DELETE {source}", guild_id, member_id)
    return bool(invited)
