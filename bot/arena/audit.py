"""The Arena's part of `critfizzle check`: the ledger, fighters, guilds and tournament pots."""

from bot.arena.duels import repo as duel_repo
from bot.arena.fighters import repo as fighter_repo
from bot.arena.guilds import repo as guild_repo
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
    for id_ in await duel_repo.fighters_with_wrong_records(db):
        problems.append(f"Fighter {id_}: the record or rank points differ from the fights fought.")
    for id_ in await fighter_repo.held_by_finished_fights(db):
        problems.append(f"Fighter {id_}: still held by a fight that is over.")
    for id_ in await duel_repo.guilds_with_wrong_records(db):
        problems.append(f"Guild {id_}: the record differs from the fights fought.")
    for id_ in await guild_repo.out_of_order(db):
        problems.append(f"Guild {id_}: in debt, or disbanded with gold left.")
    return Findings(problems + await _pot_problems(db), {"ledger entries": await ledger_repo.size(db)})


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
