"""Tournaments. A server has one at a time."""

from typing import NamedTuple

from pydantic import TypeAdapter

from bot.arena.tournaments.rules import Tournament
from bot.db.protocols import Reader, Transaction, Value

_DOCUMENT = TypeAdapter(Tournament)


class TournamentRow(NamedTuple):
    id: int
    server_id: int
    state: Tournament
    ended_at: int | None = None
    winner_id: int | None = None


async def _where(db: Reader, condition: str, *values: Value) -> list[TournamentRow]:
    query = f"SELECT id, server_id, document, ended_at, winner_id FROM tournaments WHERE {condition}"
    rows = await db.all(query, *values)
    return [
        TournamentRow(id_, server_id, _DOCUMENT.validate_json(document), *end)
        for id_, server_id, document, *end in rows
    ]


async def get(db: Reader, server_id: int, tournament_id: int | None) -> TournamentRow | None:
    """With no id, the latest."""
    if tournament_id:
        return next(iter(await _where(db, "server_id = ? AND id = ?", server_id, tournament_id)), None)
    return next(iter(await _where(db, "server_id = ? ORDER BY id DESC LIMIT 1", server_id)), None)


async def live(db: Reader, server_id: int) -> TournamentRow | None:
    return next(iter(await _where(db, "server_id = ? AND ended_at IS NULL", server_id)), None)


async def won(db: Reader, server_id: int, limit: int) -> list[TournamentRow]:
    """Newest first."""
    return await _where(db, "server_id = ? AND winner_id IS NOT NULL ORDER BY id DESC LIMIT ?", server_id, limit)


async def every(db: Reader) -> list[TournamentRow]:
    return await _where(db, "1 = 1")


async def save(tx: Transaction, row: TournamentRow) -> None:
    query = (
        "INSERT INTO tournaments (id, server_id, document, ended_at, winner_id) VALUES (?, ?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET document = excluded.document, ended_at = excluded.ended_at,"
        " winner_id = excluded.winner_id"
    )
    await tx.run(query, row.id, row.server_id, _DOCUMENT.dump_json(row.state).decode(), row.ended_at, row.winner_id)
