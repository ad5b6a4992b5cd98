"""Matches of any game, their logs, and the rulesets that they began with. States and actions are opaque here."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import NamedTuple

from bot.db.protocols import CONTAINS, Reader, Transaction, Value, containing
from bot.db.tables import Table
from bot.live.delivery import Placement
from bot.matches.presenter import Listing, MatchRef

# No JSON is `audited` here, since bot/matches/audit.py replays every match.
MATCHES = Table(
    "matches",
    json=["opening", "state"],
    audited=[],
    other_ids={"server_id": "server", "channel_id": "channel", "parent_id": "channel", "id": "match"},
    label="matches",
)
TABLES = (
    Table("rulesets", "server_id"),
    MATCHES,
    Table("match_log", "match_id", json=["action", "events", "dice"], audited=[]),
    Table("match_players", "match_id", mentions=["player_id"]),
)
RECENT_SEATS = 2000
"""No index finds a part of a name, so such a search looks at only this many."""


@dataclass(frozen=True, slots=True)
class MatchRow:
    id: int
    server_id: int
    game: str
    revision: int
    ruleset_hash: str | None
    seed: str
    opening: str
    state: str
    channel_id: int
    parent_id: int | None
    created_at: int
    version: int = 0
    dice_drawn: int = 0
    deadline: int | None = None
    page: int = 0
    shown_page: int | None = None
    message_id: int | None = None
    ended_at: int | None = None
    sequel_id: int | None = None
    called_off_at: int | None = None
    restarted_step: int | None = None


class LogRow(NamedTuple):
    version: int
    at: int
    action: str
    events: str
    dice: str


_COLUMNS = ", ".join(field.name for field in fields(MatchRow))
_UNSHOWN_END = "deadline IS NULL AND page <> COALESCE(shown_page, -1)"


async def insert(tx: Transaction, match: MatchRow) -> None:
    await tx.insert("matches", **asdict(match))


async def get(db: Reader, ref: MatchRef) -> MatchRow | None:
    row = await db.one(f"SELECT {_COLUMNS} FROM matches WHERE server_id = ? AND id = ?", *ref)
    return MatchRow(*row) if row else None


async def advance(tx: Transaction, match: MatchRow, from_version: int, log: list[LogRow]) -> None:
    """If another writer has advanced from that version, the log's primary key fails the transaction."""
    changes = "state = ?, version = ?, dice_drawn = ?, deadline = ?, page = ?, ended_at = ?"
    values = match.state, match.version, match.dice_drawn, match.deadline, match.page, match.ended_at
    await tx.run(f"UPDATE matches SET {changes} WHERE id = ? AND version = ?", *values, match.id, from_version)
    for row in log:
        await tx.insert("match_log", match_id=match.id, server_id=match.server_id, **row._asdict())


async def set_deadline(tx: Transaction, match_id: int, deadline: int | None) -> None:
    await tx.run("UPDATE matches SET deadline = ? WHERE id = ?", deadline, match_id)


async def set_restarted_step(tx: Transaction, match_id: int, step: int) -> None:
    await tx.run("UPDATE matches SET restarted_step = ? WHERE id = ?", step, match_id)


async def set_state(tx: Transaction, match_id: int, state: str) -> None:
    await tx.run("UPDATE matches SET state = ? WHERE id = ?", state, match_id)


async def mark_called_off(tx: Transaction, match_id: int, now: int) -> None:
    """It adds a page, so that the notice is shown in place of the board."""
    query = "UPDATE matches SET called_off_at = ?, ended_at = ?, deadline = NULL, page = page + 1 WHERE id = ?"
    await tx.run(query, now, now, match_id)


async def set_sequel(tx: Transaction, match_id: int, sequel_id: int) -> None:
    await tx.run("UPDATE matches SET sequel_id = ? WHERE id = ?", sequel_id, match_id)


async def mark_shown(tx: Transaction, match_id: int, page: int, placement: Placement) -> None:
    query = "UPDATE matches SET shown_page = ?, channel_id = ?, parent_id = ?, message_id = ? WHERE id = ?"
    await tx.run(query, page, *placement, match_id)


async def relocate(tx: Transaction, match_id: int, place: Placement) -> None:
    """It does nothing once a board has been shown."""
    query = "UPDATE matches SET channel_id = ?, parent_id = ? WHERE id = ? AND shown_page IS NULL"
    await tx.run(query, place.channel_id, place.parent_id, match_id)


async def _refs(db: Reader, condition: str, *values: Value) -> list[MatchRef]:
    return [MatchRef(*row) for row in await db.all(f"SELECT server_id, id FROM matches m WHERE {condition}", *values)]


async def due_by(db: Reader, moment: int | None) -> list[MatchRef]:
    """Live matches, earliest deadline first. With no moment, all of them."""
    return await _refs(db, "deadline <= ? ORDER BY deadline", 2**62 if moment is None else moment)


async def live(db: Reader, server_id: int, game: str) -> list[MatchRow]:
    query = f"SELECT {_COLUMNS} FROM matches WHERE deadline IS NOT NULL AND server_id = ? AND game = ?"
    rows = await db.all(query, server_id, game)
    return [MatchRow(*row) for row in rows]


async def next_deadline(db: Reader) -> int | None:
    return await db.value("SELECT deadline FROM matches WHERE deadline IS NOT NULL ORDER BY deadline LIMIT 1")


async def with_unshown_end(db: Reader) -> list[MatchRef]:
    return await _refs(db, _UNSHOWN_END)


async def every(db: Reader) -> list[MatchRef]:
    return await _refs(db, "1 = 1 ORDER BY id")


async def log(db: Reader, match_id: int) -> list[LogRow]:
    query = "SELECT version, at, action, events, dice FROM match_log WHERE match_id = ? ORDER BY version"
    rows = await db.all(query, match_id)
    return [LogRow(*row) for row in rows]


async def save_ruleset(tx: Transaction, server_id: int, hash_: str, source: str) -> None:
    await tx.run("INSERT INTO rulesets VALUES (?, ?, ?) ON CONFLICT DO NOTHING", server_id, hash_, source)


async def ruleset(db: Reader, server_id: int, hash_: str) -> str:
    [(source,)] = await db.all("SELECT source FROM rulesets WHERE server_id = ? AND hash = ?", server_id, hash_)
    return str(source)


async def insert_player(tx: Transaction, match: MatchRef, seat: int, player_id: int, name: str, name_key: str) -> None:
    query = "INSERT INTO match_players (server_id, match_id, seat, player_id, name, name_key) VALUES (?, ?, ?, ?, ?, ?)"
    await tx.run(query, *match, seat, player_id, name, name_key)


async def names_in(db: Reader, match_ids: Sequence[int]) -> dict[int, list[str]]:
    """The players' names in each match, in the order of their seats."""
    names: dict[int, list[str]] = {match_id: [] for match_id in match_ids}
    if match_ids:
        placeholders = ", ".join("?" * len(match_ids))
        query = f"SELECT match_id, name FROM match_players WHERE match_id IN ({placeholders}) ORDER BY seat"
        for match_id, name in await db.all(query, *match_ids):
            names[match_id].append(name)
    return names


async def latest_of(db: Reader, server_id: int, player_id: int, game: str | None, limit: int) -> list[Listing]:
    """Newest first."""
    played = "SELECT match_id FROM match_players WHERE server_id = ? AND player_id = ?"
    return await _latest(db, game, limit, played, server_id, player_id)


async def latest_named(db: Reader, server_id: int, name_key: str, game: str | None, limit: int) -> list[Listing]:
    """Newest first. A whole name is searched for in all matches, and a part of one only in recent ones."""
    played = (
        "SELECT match_id FROM match_players WHERE server_id = ? AND name_key = ? UNION ALL SELECT match_id FROM"
        " (SELECT match_id, name_key FROM match_players WHERE server_id = ? ORDER BY match_id DESC LIMIT ?) recent"
        f" WHERE name_key {CONTAINS}"
    )
    return await _latest(db, game, limit, played, server_id, name_key, server_id, RECENT_SEATS, containing(name_key))


async def _latest(db: Reader, game: str | None, limit: int, played: str, *values: Value) -> list[Listing]:
    query = (
        f"SELECT id, game, ended_at FROM matches WHERE id IN ({played}) AND game = COALESCE(?, game)"
        " ORDER BY ended_at DESC, id DESC LIMIT ?"
    )
    rows = await db.all(query, *values, game, limit)
    names = await names_in(db, [row["id"] for row in rows])
    return [Listing(row["id"], row["game"], row["ended_at"], names[row["id"]]) for row in rows]


# For exports and deletions.

_SEARCH_BATCH = 200
"""Other queries wait for each batch of a search."""
_IN_STATES = "(opening LIKE ? OR state LIKE ?)"
# A player who joined and left is only in the log. COUNT, since with EXISTS PostgreSQL may scan every log in each batch.
_ANYWHERE = f"({_IN_STATES} OR (SELECT COUNT(*) FROM match_log l WHERE l.match_id = m.id AND l.action LIKE ?) > 0)"


async def newest_id(db: Reader) -> int:
    return await db.count("SELECT COALESCE(MAX(id), 0) FROM matches")


async def search(db: Reader, text: str, *, in_logs: bool, server_id: int | None = None) -> list[MatchRef]:
    """The matches that hold the text. It reads them all, since an index would cost a write at every action."""
    mentions, patterns = (_ANYWHERE, 3) if in_logs else (_IN_STATES, 2)
    condition = f"id > ? AND id <= ? AND server_id = COALESCE(?, server_id) AND {mentions} ORDER BY id"
    found: list[MatchRef] = []
    after = 0
    end_of_batch = "SELECT COALESCE(MAX(id), 0) FROM (SELECT id FROM matches WHERE id > ? ORDER BY id LIMIT ?) slice"
    while last := await db.count(end_of_batch, after, _SEARCH_BATCH):
        found += await _refs(db, condition, after, last, server_id, *[f"%{text}%"] * patterns)
        after = last
    return found


async def seated(db: Reader, server_id: int, member_id: int) -> set[int]:
    query = "SELECT match_id FROM match_players WHERE server_id = ? AND player_id = ?"
    return set(await db.column(query, server_id, member_id))


async def mentioning(db: Reader, server_id: int, member_id: int, also: Iterable[int], newer_than: int) -> list[int]:
    """The matches that hold the member's id, among the live ones, the newer ones and those in `also`."""
    live = await db.column("SELECT id FROM matches WHERE deadline > 0 AND server_id = ?", server_id)
    newer = await db.column("SELECT id FROM matches WHERE id > ? AND server_id = ?", newer_than, server_id)
    query, patterns = f"SELECT 1 FROM matches m WHERE id = ? AND {_ANYWHERE}", [f"%{member_id}%"] * 3
    return [id_ for id_ in sorted({*also, *live, *newer}) if await db.one(query, id_, *patterns)]


async def rewrite_states(tx: Transaction, match_id: int, opening: str, state: str) -> None:
    await tx.run("UPDATE matches SET opening = ?, state = ? WHERE id = ?", opening, state, match_id)


async def rewrite_log_entry(tx: Transaction, match_id: int, entry: LogRow) -> None:
    query = "UPDATE match_log SET action = ?, events = ? WHERE match_id = ? AND version = ?"
    await tx.run(query, entry.action, entry.events, match_id, entry.version)


async def replace_player(
    tx: Transaction, match_id: int, member_id: int, stand_in: int, name: str, name_key: str
) -> None:
    query = "UPDATE match_players SET player_id = ?, name = ?, name_key = ? WHERE match_id = ? AND player_id = ?"
    await tx.run(query, stand_in, name, name_key, match_id, member_id)


async def stop_timers(tx: Transaction, server_id: int) -> None:
    """Stop the server's matches from playing on, or being drawn, while its rows are deleted."""
    await tx.run("UPDATE matches SET deadline = NULL WHERE deadline > 0 AND server_id = ?", server_id)
    await tx.run(f"UPDATE matches SET shown_page = page WHERE {_UNSHOWN_END} AND server_id = ?", server_id)
