"""How hosting puts a match in front of members without knowing Discord."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, Protocol

from bot.matches.game import View
from bot.matches.repo import MatchRef as MatchRef
from bot.matches.repo import Placement as Placement

DAMAGED = "damaged"
"""The `game` of a snapshot that stands for a match that cannot be read. Its view is a notice, in plain text."""


class Rated(NamedTuple):
    rating: int
    change: int


@dataclass(frozen=True)
class Snapshot(Generic[View]):
    """A match as one viewer may know it."""

    ref: MatchRef
    game: str
    view: View
    step: int
    deadline: int | None
    """`None` once the match is over."""
    page: int
    shown_page: int | None
    placement: Placement
    seal: str
    seed: str | None
    """Only once the match is over."""
    portraits: Mapping[int, bytes] = field(default_factory=dict)
    """By seat, and only when a board is to be drawn."""
    picture: bytes | None = None
    """Only when a board is to be drawn, and only if drawing it worked."""
    ratings: Mapping[int, Rated] = field(default_factory=dict)
    """By player, and only when the result of a rated match is to be drawn."""


class Undelivered(Exception):
    """Discord did not take a board or a notice."""

    def __init__(self, retry_after: float = 0) -> None:
        self.retry_after = retry_after
        """The least wait before another try, in seconds."""


class ShutOut(Undelivered):
    """The channel or the server is gone or closed to us, which will not pass by itself."""


class Uneditable(ShutOut):
    """The board is in a private place that we cannot view. Its members can still see it and press its buttons."""


class Presenter(Protocol):
    async def stall(self) -> None:
        """The match is busy, and whoever is waiting for an answer should be told that one is coming."""

    async def present(self, match: Snapshot[Any], before: Snapshot[Any] | None) -> Placement | None:
        """Bring the board up to date. Returns where the page now is, if that has changed.

        `before` is the match just ahead of the action, if there was one. Raises `Undelivered`.
        """
