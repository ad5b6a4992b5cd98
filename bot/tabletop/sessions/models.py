"""What is stored of a session and its log."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.tabletop.rules.options import TableOptions


@dataclass(frozen=True)
class Session:
    id: int
    server_id: int
    channel_id: int
    dm_id: int
    title: str
    options: TableOptions
    started_at: int
    paused_at: int | None = None
    ended_at: int | None = None


class Participant(NamedTuple):
    """A character who has been in a session, with what the DM awarded it there."""

    member_id: int
    name: str
    xp: int
    gold: int


class EntryKind(StrEnum):
    """The kinds that a recap or a resumed session tells apart. The values are stored."""

    SESSION = "session"
    PAUSE = "pause"
    RESUME = "resume"
    CHECK = "check"
    NOTABLE = "notable"
    SECRET = "secret"
    AWARD = "award"
    FIGHT = "fight"
    COMBAT = "combat"
    TABLE = "table"


class Entry(NamedTuple):
    """A line of the log, in plain text."""

    member_id: int
    kind: str
    text: str
    """Empty if it is for the DM alone."""
    secret_text: str = ""
    """The DM's version, if that says more."""
    quotes: str | None = None
    """For a line of a fight: the text in it that members typed, as JSON."""


class Excerpts(NamedTuple):
    """The beginnings of the first few public lines of one kind."""

    texts: list[str]
    total: int
