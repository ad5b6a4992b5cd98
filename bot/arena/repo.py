"""The Arena's tables, the queries across them for the audit, exports and deletions, and what a deletion leaves."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from bot.arena.moderation.rules import Act
from bot.db.protocols import Reader, Row, Transaction
from bot.db.tables import Table

NIGHTS = Table("nights", document="fight_list", json=["fight_list"], other_ids={"id": "night"})
FIGHTERS = Table(
    "fighters",
    mentions=["owner_id"],
    json=["build"],
    other_ids={"server_id": "server", "id": "fighter"},
    label="fighters",
)
STYLES = Table("styles", "fighter_id")
TOURNAMENTS = Table("tournaments", document="document", json=["document"], other_ids={"id": "tournament"})
REIGNS = Table("reigns", mentions=["last_rival_id"])
ACCOUNTS = Table("accounts", "server_id")
LEDGER = Table("ledger")
SCHEDULES = Table("schedules", "server_id", document="document", json=["document"])
VENUES = Table("venues", document="document", json=["document"])
TABLES = (
    Table("imported_rulesets", "server_id"),
    Table("pending_rulesets", "server_id"),
    NIGHTS,
    Table("guilds", mentions=["leader_id"], other_ids={"id": "guild"}),
    Table("guild_invitations", "guild_id", owner="member_id"),
    FIGHTERS,
    Table("bouts", "match_id", mentions=["owner_id"]),
    STYLES,
    TOURNAMENTS,
    REIGNS,
    Table("ratings", "server_id", mentions=["member_id"]),
    Table("rank_roles", "server_id", owner="member_id", other_ids={"role_id": "role"}),
    Table("departures", "server_id", hidden=["member_hash"]),  # The hash would tell who has deleted their data.
    Table("host_log", mentions=["host_id", "member_id"], hidden=["tournament_id", "tournament_name"]),
    Table("bars", "server_id", owner="member_id"),
    Table("votes", "match_id", mentions=["voter_id"]),
    ACCOUNTS,
    LEDGER,
    Table("receipts", "entry_id"),
    SCHEDULES,
    VENUES,
)

_OWN_FIGHTERS = "SELECT id FROM fighters WHERE server_id = ? AND owner_id = ?"
_ROWS_BY_FIGHTER = {
    STYLES: f"SELECT * FROM styles WHERE fighter_id IN ({_OWN_FIGHTERS})",
    ACCOUNTS: "SELECT a.* FROM fighters f JOIN accounts a ON a.server_id = f.server_id AND a.id = f.id"
    " WHERE f.server_id = ? AND f.owner_id = ?",
    REIGNS: f"SELECT * FROM reigns WHERE fighter_id IN ({_OWN_FIGHTERS})",
    LEDGER: f"SELECT l.*, r.ware FROM ({_OWN_FIGHTERS}) f JOIN ledger l ON l.payer = f.id OR l.payee = f.id"
    " LEFT JOIN receipts r ON r.entry_id = l.id ORDER BY l.id",
}

_INCONSISTENT_IDS = {
    "Fighter {}: the record or rank points differ from the fights fought.": (
        "SELECT f.id FROM fighters f LEFT JOIN bouts b ON b.fighter_id = f.id AND b.ranked = 1 GROUP BY f.id"
        " HAVING f.rank_points <> COALESCE(SUM(b.points), 0)"
        " + (SELECT COALESCE(SUM(h.points), 0) FROM host_log h WHERE h.fighter_id = f.id)"
        " OR f.wins <> COUNT(*) FILTER (WHERE b.result = 'win')"
        " OR f.losses <> COUNT(*) FILTER (WHERE b.result = 'loss')"
        " OR f.draws <> COUNT(*) FILTER (WHERE b.result = 'draw')"
    ),
    "Fighter {}: still held by a fight that is over.": (
        "SELECT f.id FROM fighters f JOIN matches m ON m.id = f.match_id WHERE m.deadline IS NULL"
    ),
    "Guild {}: the record differs from the fights fought.": (
        "SELECT g.id FROM guilds g LEFT JOIN bouts b ON b.guild_id = g.id GROUP BY g.id"
        " HAVING g.wins <> COUNT(*) FILTER (WHERE b.result = 'win')"
        " OR g.losses <> COUNT(*) FILTER (WHERE b.result = 'loss')"
    ),
    "Guild {}: in debt, or disbanded with gold left.": (
        "SELECT g.id FROM guilds g JOIN accounts a ON a.server_id = g.server_id AND a.id = g.id"
        " WHERE balance < 0 OR (balance > 0 AND disbanded_at IS NOT NULL)"
    ),
}


async def inconsistencies(db: Reader) -> list[str]:
    return [problem.format(id_) for problem, query in _INCONSISTENT_IDS.items() for id_ in await db.column(query)]


class FighterName(NamedTuple):
    """A name, and the time in which the fighter had it. Before and after, it may be another's."""

    name: str
    since: int
    until: int | None


async def rows_of_fighters(db: Reader, server_id: int, member_id: int) -> dict[Table, Sequence[Row]]:
    return {table: await db.all(query, server_id, member_id) for table, query in _ROWS_BY_FIGHTER.items()}


async def is_in_a_venue_or_schedule(db: Reader, id_: int) -> bool:
    """Whether a venue or schedule has the id as something other than its host, such as a channel."""
    for table in (VENUES, SCHEDULES):
        query = f"SELECT 1 FROM {table.name} WHERE document LIKE ? AND document NOT LIKE ?"
        if await db.one(query, f"%{id_}%", f'%"host_id":%{id_}%'):
            return True
    return False


async def fights_of(db: Reader, server_id: int, member_id: int) -> set[int]:
    query = "SELECT match_id FROM bouts WHERE server_id = ? AND owner_id = ?"
    return set(await db.column(query, server_id, member_id))


async def fighter_names(db: Reader, server_id: int, member_id: int) -> list[FighterName]:
    query = "SELECT name, created_at, retired_at FROM fighters WHERE server_id = ? AND owner_id = ?"
    return [FighterName(*row) for row in await db.all(query, server_id, member_id)]


async def other_fighter_names(db: Reader, server_id: int, member_id: int) -> set[str]:
    query = "SELECT name FROM fighters WHERE server_id = ? AND owner_id <> ?"
    return set(await db.column(query, server_id, member_id))


async def anonymise_fighters(tx: Transaction, server_id: int, member_id: int, name: str, name_key: str) -> None:
    """They must be retired, since only active fighters need unique names."""
    await tx.run(f"DELETE FROM styles WHERE fighter_id IN ({_OWN_FIGHTERS})", server_id, member_id)
    query = "UPDATE fighters SET name = ?, name_key = ? WHERE server_id = ? AND owner_id = ?"
    await tx.run(query, name, name_key, server_id, member_id)


async def guilds_led(db: Reader, server_id: int, member_id: int) -> list[int]:
    """The ids of the guilds that the member leads, disbanded ones included."""
    query = "SELECT id FROM guilds WHERE server_id = ? AND leader_id = ?"
    return await db.column(query, server_id, member_id)


async def guilds_ending_with(db: Reader, server_id: int, member_id: int) -> set[int]:
    """The guilds that the member leads or led last, and that nobody else is in or is fighting for."""
    query = (
        "SELECT id FROM guilds g WHERE server_id = ? AND leader_id = ?"
        " AND NOT EXISTS (SELECT 1 FROM fighters WHERE guild_id = g.id AND owner_id <> g.leader_id)"
        " AND NOT EXISTS (SELECT 1 FROM bouts WHERE guild_id = g.id AND result IS NULL AND owner_id <> g.leader_id)"
    )
    ids = await db.column(query, server_id, member_id)
    return set(ids)


async def rename_disbanded_guilds(tx: Transaction, server_id: int, member_id: int, name: str, name_key: str) -> None:
    query = "UPDATE guilds SET name = ?, name_key = ? WHERE server_id = ? AND leader_id = ? AND disbanded_at > 0"
    await tx.run(query, name, name_key, server_id, member_id)


async def host_log(db: Reader, server_id: int) -> dict[int, Act]:
    """By id, oldest first."""
    rows = await db.all(f"SELECT id, {', '.join(Act._fields)} FROM host_log WHERE server_id = ? ORDER BY id", server_id)
    return {id_: Act(*columns) for id_, *columns in rows}


async def rewrite_host_log(tx: Transaction, act_id: int, act: Act) -> None:
    query = "UPDATE host_log SET what = ?, why = ?, tournament_name = ? WHERE id = ?"
    await tx.run(query, act.what, act.why, act.tournament_name, act_id)


_EXPIRING = {
    "barred_until": ("barred_until",),
    "meetings_until": ("meetings", "meetings_until"),
    "gold_until": ("fighters_made", "debt", "gold_until"),
}
"""By the column that says when, the columns that expire."""


class Departure(NamedTuple):
    """What is kept for a while after a deletion, under a hash of the member's id, so that deleting gains nothing."""

    fighters_made: int = 0
    debt: int = 0
    gold_until: int = 0
    barred_until: int = 0
    meetings: int = 0
    """They count as meetings with everyone, since who the rivals were is not kept."""
    meetings_until: int = 0


def member_hash(server_id: int, member_id: int) -> str:
    return hashlib.sha256(f"{server_id}:{member_id}".encode()).hexdigest()


async def departure(db: Reader, server_id: int, member_id: int, now: int) -> Departure:
    """What is kept from the member's deletion, without the parts that have expired."""
    query = "SELECT * FROM departures WHERE server_id = ? AND member_hash = ?"
    row = await db.one(query, server_id, member_hash(server_id, member_id))
    if row is None:
        return Departure()
    return Departure(**{name: row[name] for until, names in _EXPIRING.items() if row[until] > now for name in names})


async def departures(db: Reader, member_id: int, now: int) -> dict[int, Departure]:
    servers = await db.column("SELECT DISTINCT server_id FROM departures")
    found = {server_id: await departure(db, server_id, member_id, now) for server_id in servers}
    return {server_id: kept for server_id, kept in found.items() if any(kept)}


async def save_departure(tx: Transaction, server_id: int, member_id: int, kept: Departure) -> None:
    hashed = member_hash(server_id, member_id)
    await tx.run("DELETE FROM departures WHERE server_id = ? AND member_hash = ?", server_id, hashed)
    if any(kept):
        await tx.insert("departures", server_id=server_id, member_hash=hashed, **kept._asdict())


async def delete_expired_departures(tx: Transaction, now: int) -> None:
    all_expired = " AND ".join(f"{until} <= ?" for until in _EXPIRING)
    await tx.run(f"DELETE FROM departures WHERE {all_expired}", *(now for _ in _EXPIRING))
    for until, names in _EXPIRING.items():
        cleared = ", ".join(f"{name} = 0" for name in names)
        await tx.run(f"UPDATE departures SET {cleared} WHERE {until} BETWEEN 1 AND ?", now)
