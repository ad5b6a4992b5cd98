"""A host's act is logged in its own transaction, with who and why."""

from dataclasses import dataclass

from bot.hosting.fighters import Fighter
from bot.names import tidy
from bot.refusal import Refusal
from bot.store import agenda, conduct, nights
from bot.store.conduct import Act as Act
from bot.store.session import Transaction

LONGEST_REASON = 200


@dataclass(frozen=True)
class Host:
    """A host at the moment of acting."""

    server_id: int
    id: int
    reason: str = ""

    @property
    def why(self) -> str:
        return tidy(self.reason)[:LONGEST_REASON]

    def require_reason(self) -> None:
        if not self.why:
            raise Refusal("Give a reason. It goes into the hosts' log.")


async def log_act(
    tx: Transaction,
    host: Host,
    what: str,
    now: int,
    *,
    member: int | None = None,
    fighter: Fighter | None = None,
    points: int = 0,
) -> Act:
    """`what` is plain text that follows the host's name. A night on which a host acts has a host from then on."""
    about = fighter.owner_id if fighter else member
    act = Act(now, host.id, what, host.why, about, fighter.id if fighter else None, points)
    await conduct.record(tx, host.server_id, act)
    if (night := await nights.open_at(tx, host.server_id, now)) and not night.fights.hosted:
        night.fights.hosted = True
        await nights.save(tx, night)
    await agenda.wake(tx, host.server_id)
    return act
