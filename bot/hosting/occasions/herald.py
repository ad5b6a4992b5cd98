"""How the steward speaks in one server without knowing Discord."""

from typing import Protocol

from bot.hosting.errands import Notice
from bot.hosting.occasions.night_view import NightView
from bot.hosting.occasions.report import Report
from bot.hosting.occasions.tournaments import TournamentView
from bot.hosting.occasions.venues import Gap, Venue
from bot.hosting.presenter import Presenter


class Herald(Protocol):
    """Its methods raise `Undelivered` for a failure that may pass. For a missing permission they add to `gaps`."""

    gaps: set[Gap]

    def presenter(self) -> Presenter: ...

    async def pin_up(self, venue: Venue, board: NightView | TournamentView) -> int | None:
        """Edit the venue's live message, or post it if it is gone. Returns its id.

        If the venue is a public thread that takes no posts, it is moved to the thread's channel.
        """

    async def open_ring(self, venue: Venue, ring: int) -> int | None:
        """Returns a new thread, if one can be had."""

    async def announce(self, venue: Venue, errand_id: int, notice: Notice, report: Report | None) -> None:
        """Raises `ShutOut` if the venue takes no posts now, but might again."""

    async def swap_role(self, member: int, old: int | None, new: int | None) -> bool: ...
