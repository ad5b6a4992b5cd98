"""Finding the matches that mention a member, and rewriting their records."""

from collections.abc import Iterable

from bot.db.protocols import Reader, Transaction
from bot.matches.presenter import MatchRef
from bot.matches.repo import LogRow

MATCHES_AT_ONCE = 200
"""Other queries wait for each slice of a search."""
_IN_STATES = "(opening LIKE ? OR state LIKE ?)"
# One who joins and leaves again is only in the log. For EXISTS, PostgreSQL may read all of that at each slice.
_ANYWHERE = f"({_IN_STATES} OR (SELECT COUNT(*) FROM match_log l WHERE l.match_id = m.id AND l.action LIKE ?) > 0)"


async def newest_id(db: Reader) -> int:
    return await db.count("SELECT COALESCE(MAX(id), 0) FROM matches")


async def search(db: Reader, text: str, *, in_logs: bool, server_id: int | None = None) -> list[MatchRef]:
    """It reads every match. An index of members would instead cost a write at each action of every game."""
    condition, patterns = (_ANYWHERE, 3) if in_logs else (_IN_STATES, 2)
    found: list[MatchRef] = []
    after = 0
    while last := await db.count(
        "SELECT COALESCE(MAX(id), 0) FROM (SELECT id FROM matches WHERE id > ? ORDER BY id LIMIT ?) slice",
        *(after, MATCHES_AT_ONCE),
    ):
        rows = await db.all(
            "SELECT server_id, id FROM matches m WHERE id > ? AND id <= ? AND server_id = COALESCE(?, server_id)"
            f" AND {condition} ORDER BY id",
            *(after, last, server_id),
            *[f"%{text}%"] * patterns,
        )
        found += [MatchRef(*row) for row in rows]
        after = last
    return found


async def seated(db: Reader, server_id: int, member_id: int) -> set[int]:
    """By the rows beside a match, which still have the member's id when damage has taken it from the record."""
    rows = await db.all(
        "SELECT match_id FROM match_players WHERE server_id = ? AND player_id = ?"
        " UNION SELECT match_id FROM bouts WHERE server_id = ? AND owner_id = ?",
        *(server_id, member_id) * 2,
    )
    return {row[0] for row in rows}


async def mentioning(db: Reader, server_id: int, member_id: int, also: Iterable[int], newer_than: int) -> list[int]:
    """Of the server's matches, it tries only the live ones, the newer ones and those in `also`."""
    live = await db.all("SELECT id FROM matches WHERE deadline > 0 AND server_id = ?", server_id)
    newer = await db.all("SELECT id FROM matches WHERE id > ? AND server_id = ?", newer_than, server_id)
    query, patterns = f"SELECT 1 FROM matches m WHERE id = ? AND {_ANYWHERE}", [f"%{member_id}%"] * 3
    ids = sorted({*also, *(row[0] for row in (*live, *newer))})
    return [id_ for id_ in ids if await db.one(query, id_, *patterns)]


async def save_states(tx: Transaction, match_id: int, opening: str, state: str) -> None:
    await tx.run("UPDATE matches SET opening = ?, state = ? WHERE id = ?", opening, state, match_id)


async def save_entry(tx: Transaction, match_id: int, entry: LogRow) -> None:
    await tx.run(
        "UPDATE match_log SET action = ?, events = ? WHERE match_id = ? AND version = ?",
        *(entry.action, entry.events, match_id, entry.version),
    )


async def reseat(tx: Transaction, match_id: int, member_id: int, stand_in: int, name: str, name_key: str) -> None:
    """The rows that must agree with the match's state."""
    await tx.run(
        "UPDATE match_players SET player_id = ?, name = ?, name_key = ? WHERE match_id = ? AND player_id = ?",
        *(stand_in, name, name_key, match_id, member_id),
    )
    await tx.run(
        "UPDATE pig_results SET member_id = ? WHERE match_id = ? AND member_id = ?", stand_in, match_id, member_id
    )
