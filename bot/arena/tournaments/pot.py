"""A tournament's fees. They are held in an account with its id, and its prizes come only from them."""

from bot.arena.fighters.service import return_gold_to_arena
from bot.arena.ledger import repo as ledger_repo
from bot.arena.tournaments import repo
from bot.arena.tournaments.repo import TournamentRow
from bot.arena.tournaments.rules import Entry, Stage
from bot.core.redaction import is_stand_in
from bot.db.protocols import Transaction


async def charge(tx: Transaction, row: TournamentRow, entry: Entry, gold: int, now: int) -> None:
    entry.paid += gold
    await ledger_repo.transfer(tx, row.server_id, entry.fighter_id, row.id, gold, "tournament_fee", at=now)


async def refund(tx: Transaction, row: TournamentRow, entry: Entry, gold: int, now: int) -> None:
    entry.paid -= gold
    await pay(tx, row, entry, gold, "tournament_refund", now)


async def pay(tx: Transaction, row: TournamentRow, entry: Entry, gold: int, reason: str, now: int) -> None:
    await ledger_repo.transfer(tx, row.server_id, row.id, entry.fighter_id, gold, reason, at=now)
    if is_stand_in(entry.member):
        await return_gold_to_arena(tx, row.server_id, entry.fighter_id, now)


async def call_off(tx: Transaction, row: TournamentRow, reason: str, now: int) -> None:
    """End the tournament, and refund every fee."""
    for entry in row.state.entries:
        await refund(tx, row, entry, entry.paid, now)
    row.state.stage, row.state.called_off, row.state.rings = Stage.OVER, reason, {}
    await repo.save(tx, row._replace(ended_at=now))
