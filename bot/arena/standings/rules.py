"""Season ratings, and how the title changes hands."""

from typing import NamedTuple


class Rating(NamedTuple):
    season: int
    member_id: int
    fighter_id: int
    rating: int
    fights: int = 0
    rivals: int = 0
    name: str = ""
    """The fighter's."""


class Reign(NamedTuple):
    id: int
    fighter_id: int
    began_at: int
    ends_at: int
    defences: int = 0
    last_rival_id: int | None = None
    name: str = ""
    """The fighter's."""
