"""How the scheduler speaks in one server without knowing Discord."""

from typing import Protocol

from bot.arena.nights.report import Report
from bot.arena.nights.view import NightView
from bot.arena.tournaments.service import TournamentView
from bot.arena.venues.venue import MissingPermission, Venue
from bot.matches.presenter import Presenter
from bot.scheduler.outbox import Notice


class EventPublisher(Protocol):
    """Its methods raise `Undelivered` for a failure that may pass. For a missing permission they add to `gaps`."""

    gaps: set[MissingPermission]

    def presenter(self) -> Presenter: ...

    async def pin_up(self, venue: Venue, board: NightView | TournamentView) -> int | None:
        """Edit the venue's live message, or post it if it is gone. Returns its id.

        If the venue is a public thread that takes no posts, it is moved to the thread's channel.
        """

    async def open_ring(self, venue: Venue, ring: int) -> int | None:
        """Returns a new thread, if one can be had."""

    async def announce(self, venue: Venue, item_id: int, notice: Notice, report: Report | None) -> None:
        """Raises `NoAccess` if the venue takes no posts now, but might again."""

    async def swap_role(self, member: int, old: int | None, new: int | None) -> bool: ...
