"""A host, and an entry of the hosts' log."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.core.errors import Refusal
from bot.core.names import tidy

MAX_REASON_LENGTH = 200


@dataclass(frozen=True)
class Host:
    server_id: int
    id: int
    reason: str = ""

    @property
    def why(self) -> str:
        return tidy(self.reason)[:MAX_REASON_LENGTH]

    def require_reason(self) -> None:
        if not self.why:
            raise Refusal("Give a reason. It goes into the hosts' log.")


class Act(NamedTuple):
    at: int
    host_id: int | None
    """`None` for the bot."""
    what: str
    why: str = ""
    member_id: int | None = None
    fighter_id: int | None = None
    points: int = 0
    tournament_id: int | None = None
    tournament_name: str | None = None
    """As `what` quotes it: at the end, or before a comma. A deletion of the host who chose it removes it."""
