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
    """The kinds that a recap, a resumed session or a deletion tells apart. The values are stored."""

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
    SHEET = "sheet"
    RENAME = "rename"


class Entry(NamedTuple):
    """A line of the log, in plain text."""

    member_id: int
    kind: str
    text: str
    """Empty if it is for the DM alone."""
    secret_text: str = ""
    """The DM's version, if that says more."""
    quotes: str | None = None
    """For a deletion, as JSON: the typed text in a line of a fight, or another line's `Identity`."""


class LogRow(NamedTuple):
    """A stored entry, as a deletion reads and rewrites it."""

    id: int
    member_id: int
    kind: str
    text: str
    secret_text: str
    quotes: str | None


class Excerpts(NamedTuple):
    """The beginnings of the first few public lines of one kind."""

    texts: list[str]
    total: int
