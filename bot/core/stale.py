"""Stale clicks. A control's id holds the version of what it showed, and a click on an older version changes nothing."""

from typing import NamedTuple

from bot.core.errors import Refusal

Version = int | str
"""A step that counts changes, or a checksum."""


class Seen(NamedTuple):
    """What a control was drawn for. With no version, it works at any."""

    id: int
    version: Version | None = None


class Stale(Refusal):
    """A repeated click, or one on an old message. A cog answers it with `cogs.core.errors.redraw_if_stale`."""


def require_current(seen: Version | None, current: Version, notice: str) -> None:
    """Call it in the transaction that makes the change, so that only one of two equal clicks passes."""
    if seen is not None and seen != current:
        raise Stale(notice)
