"""Logging a host's act, in the transaction that carries it out."""

from bot.arena.fighters.rules import Fighter
from bot.arena.moderation import repo
from bot.arena.moderation.rules import Act, Host
from bot.arena.nights import repo as night_repo
from bot.arena.tournaments.repo import TournamentRow
from bot.db.protocols import Transaction
from bot.scheduler import repo as scheduler_repo


async def log_act(
    tx: Transaction,
    host: Host,
    what: str,
    now: int,
    *,
    member: int | None = None,
    fighter: Fighter | None = None,
    points: int = 0,
    tournament: TournamentRow | None = None,
) -> Act:
    """`what` is plain text that follows the host's name. Also marks the open night, if any, as having a host."""
    about = fighter.owner_id if fighter else member
    act = Act(now, host.id, what, host.why, about, fighter.id if fighter else None, points)
    if tournament:
        act = act._replace(tournament_id=tournament.id, tournament_name=tournament.state.charter.name)
    await repo.record(tx, host.server_id, act)
    if (night := await night_repo.open_at(tx, host.server_id, now)) and not night.fights.hosted:
        night.fights.hosted = True
        await night_repo.save(tx, night)
    await scheduler_repo.wake(tx, host.server_id)
    return act
