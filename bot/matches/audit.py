"""The matches' part of `critfizzle check`: every log is whole, its dice follow from its seed, and it replays."""

from bot.core.errors import DAMAGE
from bot.db.hooks import Findings
from bot.db.protocols import Reader
from bot.dice import fair
from bot.matches import repo
from bot.matches.archive.verification import dice_fault
from bot.matches.match import Match, draws_in, load
from bot.matches.match_type import MatchTypes
from bot.matches.presenter import MatchRef
from bot.matches.repo import LogRow, MatchRow
from bot.matches.storage import replay_log


async def check_matches(match_types: MatchTypes, face: fair.Face, db: Reader) -> Findings:
    refs = await repo.every(db)
    problems, called_off = [], []
    for ref in refs:
        row = await repo.get(db, ref)
        assert row
        if row.called_off_at:
            called_off.append(str(ref.id))
            problem = await _refund_problem(db, match_types, ref)
        else:
            problem = await _match_problem(db, match_types, row, face)
        if problem:
            problems.append(f"Match {ref.id}: {problem}.")
    note = f"Called off and refunded, with their damaged rows kept: {', '.join(called_off)}." if called_off else ""
    return Findings(problems, {"matches": len(refs)}, note)


async def _refund_problem(db: Reader, match_types: MatchTypes, ref: MatchRef) -> str | None:
    for match_type in match_types.values():  # Even the name of its game may be damaged.
        if mismatch := await match_type.release_mismatch(db, ref):
            return mismatch
    return None


async def _match_problem(db: Reader, match_types: MatchTypes, row: MatchRow, face: fair.Face) -> str | None:
    try:
        match = await load(db, match_types, row)
        if problem := _log_problem(match, await repo.log(db, row.id), face):
            return problem
        if row.revision != match.type.revision:
            return None
        if (await replay_log(db, match.type, row, face)).state != match.state:
            return "a replay of its log leads to another state"
        return await match.type.settlement_mismatch(db, match.ref, match.game, match.state)
    except DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(".") or type(error).__name__
        return f"it cannot be read or replayed ({cause})"


def _log_problem(match: Match, log: list[LogRow], face: fair.Face) -> str | None:
    row, seed = match.row, bytes.fromhex(match.row.seed)
    if [entry.version for entry in log] != list(range(1, row.version + 1)):
        return "its log has gaps"
    if (row.deadline is None) != (match.game.wait(match.state) is None):
        return "its deadline does not fit its state"
    draws = [draw for entry in log for draw in draws_in(entry)]
    return dice_fault(seed, draws, face) if len(draws) == row.dice_drawn else "its dice have gaps"
