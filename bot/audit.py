"""Checks that a database agrees with itself: the file, the ledger, fighters, guilds, tournaments and every match."""

from dataclasses import dataclass
from typing import Any

from bot.arena.duels import repo as duel_repo
from bot.arena.fighters import repo as fighter_repo
from bot.arena.guilds import repo as guild_repo
from bot.arena.ledger import repo as ledger_repo
from bot.arena.tournaments import repo as tournament_repo
from bot.core.database_address import Address, display_address
from bot.core.errors import DAMAGE
from bot.core.workers.pool import Workers
from bot.db import documents, drivers, schema
from bot.db.protocols import Reader, StoreError
from bot.dice import fair
from bot.games.pig.strategies import Strategies
from bot.matches import repo as match_repo
from bot.matches.archive.verification import dice_fault
from bot.matches.match import Match, draws_in, load
from bot.matches.match_type import MatchType
from bot.matches.presenter import MatchRef
from bot.matches.recovery import replayed
from bot.matches.repo import LogRow
from bot.services import match_types


@dataclass(frozen=True)
class Audit:
    problems: list[str]
    summary: str


async def audit(address: Address, face: fair.Face = fair.face) -> Audit:
    async with drivers.read_snapshot(address) as db:
        if await schema.version(db) < schema.latest():
            raise StoreError(
                f"Cannot check the database {display_address(address)}: start the bot once, to set it up or upgrade it."
            )
        await schema.require_every_table(db)
        problems = await db.integrity_problems() + await documents.damaged(db)
        problems += [
            f"Ledger: account {account} in server {server} holds {balance} gp, but its entries add up to {by_ledger}."
            for server, account, balance, by_ledger in await ledger_repo.mismatches(db)
        ]
        problems += [
            f"Fighter {id_}: the record or rank points differ from the fights fought."
            for id_ in await duel_repo.fighters_with_wrong_records(db)
        ]
        problems += [
            f"Fighter {id_}: still held by a fight that is over."
            for id_ in await fighter_repo.held_by_finished_fights(db)
        ]
        problems += [
            f"Guild {id_}: the record differs from the fights fought."
            for id_ in await duel_repo.guilds_with_wrong_records(db)
        ]
        problems += [f"Guild {id_}: in debt, or disbanded with gold left." for id_ in await guild_repo.out_of_order(db)]
        problems += await _pot_faults(db)
        # A replay takes the computer's choices from the log, so no worker is started.
        refs, kinds = await match_repo.every(db), match_types(Strategies(Workers()), Workers())
        problems += [f"Match {ref.id}: {fault}." for ref in refs if (fault := await _match_fault(db, kinds, ref, face))]
        summary = f"All is in order. Matches: {len(refs)}; ledger entries: {await ledger_repo.size(db)}."
        if called_off := ", ".join(str(ref.id) for ref in await match_repo.called_off(db)):
            summary += f" Called off and refunded, with their damaged rows kept: {called_off}."
        return Audit(problems, summary)


async def _pot_faults(db: Reader) -> list[str]:
    try:
        every = await tournament_repo.every(db)
    except DAMAGE:
        return ["Tournaments: one cannot be read, so no pot was checked."]
    return [
        f"Tournament {held.id}: its account does not hold its pot."
        for held in every
        if await ledger_repo.balance(db, held.server_id, held.id) != (0 if held.ended_at else held.state.pot)
    ]


async def _match_fault(
    db: Reader, kinds: dict[str, MatchType[Any, Any, Any]], ref: MatchRef, face: fair.Face
) -> str | None:
    row = await match_repo.get(db, ref)
    assert row
    if row.called_off_at:
        return (
            None if await ledger_repo.is_undone(db, ref.id) else "it was called off, but not all its gold was returned"
        )
    try:
        match, log = await load(db, kinds, row), await match_repo.log(db, ref.id)
        if fault := _log_fault(match, log, face):
            return fault
        if row.revision != match.kind.revision:
            return None
        if (await replayed(db, match.kind, row, face)).state != match.state:
            return "a replay of its log leads to another state"
        return await match.kind.settlement_mismatch(db, ref, match.game, match.state)
    except DAMAGE as error:
        return f"it cannot be read or replayed ({str(error).splitlines()[0].rstrip('.')})"


def _log_fault(match: Match, log: list[LogRow], face: fair.Face) -> str | None:
    row, seed = match.row, bytes.fromhex(match.row.seed)
    if [entry.version for entry in log] != list(range(1, row.version + 1)):
        return "its log has gaps"
    if (row.deadline is None) != (match.game.wait(match.state) is None):
        return "its deadline does not fit its state"
    draws = [draw for entry in log for draw in draws_in(entry)]
    return dice_fault(seed, draws, face) if len(draws) == row.dice_drawn else "its dice have gaps"
