"""A tournament's fees. They are held under its own id, and its prizes come only from them."""

from bot.arena.fighters.service import return_gold_to_arena
from bot.arena.ledger import repo as ledger_repo
from bot.arena.tournaments import repo
from bot.arena.tournaments.repo import Held
from bot.arena.tournaments.rules import Entry, Stage
from bot.core.redaction import is_stand_in
from bot.db.protocols import Transaction


async def charge(tx: Transaction, held: Held, entry: Entry, gold: int, now: int) -> None:
    entry.paid += gold
    await ledger_repo.transfer(tx, held.server_id, entry.fighter_id, held.id, gold, "tournament_fee", at=now)


async def refund(tx: Transaction, held: Held, entry: Entry, gold: int, now: int) -> None:
    entry.paid -= gold
    await pay(tx, held, entry, gold, "tournament_refund", now)


async def pay(tx: Transaction, held: Held, entry: Entry, gold: int, reason: str, now: int) -> None:
    await ledger_repo.transfer(tx, held.server_id, held.id, entry.fighter_id, gold, reason, at=now)
    if is_stand_in(entry.member):
        await return_gold_to_arena(tx, held.server_id, entry.fighter_id, now)


async def call_off(tx: Transaction, held: Held, reason: str, now: int) -> None:
    """Every fee comes back."""
    for entry in held.state.entries:
        await refund(tx, held, entry, entry.paid, now)
    held.state.stage, held.state.called_off, held.state.rings = Stage.OVER, reason, {}
    await repo.save(tx, held._replace(ended_at=now))
