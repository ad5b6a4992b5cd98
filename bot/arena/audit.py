"""The Arena's part of `critfizzle check`: the ledger, fighters, guilds and tournament pots."""

from bot.arena import repo
from bot.arena.ledger import repo as ledger_repo
from bot.arena.tournaments import repo as tournament_repo
from bot.core.errors import DAMAGE
from bot.db.hooks import Findings
from bot.db.protocols import Reader


async def check_arena(db: Reader) -> Findings:
    problems = [
        f"Ledger: account {account} in server {server} holds {balance} gp, but its entries add up to {by_ledger}."
        for server, account, balance, by_ledger in await ledger_repo.mismatches(db)
    ]
    problems += await repo.inconsistencies(db) + await _pot_problems(db)
    return Findings(problems, {"ledger entries": await ledger_repo.size(db)})


async def _pot_problems(db: Reader) -> list[str]:
    try:
        tournaments = await tournament_repo.every(db)
    except DAMAGE:
        return ["Tournaments: one cannot be read, so no pot was checked."]
    return [
        f"Tournament {one.id}: its account does not hold its pot."
        for one in tournaments
        if await ledger_repo.balance(db, one.server_id, one.id) != (0 if one.ended_at else one.state.pot)
    ]
