"""Whose job it is, and how urgent."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum
from typing import NamedTuple


class Priority(IntEnum):
    """Orders one member's own jobs. None lets a job pass another member's."""

    ESSENTIAL = 0
    """A game cannot go on without it, so it is never refused. Each match has at most one such job at a time."""
    NORMAL = 1
    SLOW = 2
    """Known to take seconds. One runs at a time, on spare processor time."""


class Requester(NamedTuple):
    server_id: int | None = None
    member_id: int | None = None

    @property
    def server(self) -> Hashable:
        """Outside a server, a member counts as a server of one."""
        return self if self.server_id is None else self.server_id

    @property
    def member(self) -> Hashable:
        """A member is the same in every server. A server's timers count as one more of its members."""
        return self if self.member_id is None else self.member_id


_NOBODY = Requester()

current_requester = ContextVar("current_requester", default=_NOBODY)
"""Set for each interaction's task when it is admitted, so that no job can be left out of its member's share."""


@contextmanager
def on_behalf_of(requester: Requester) -> Iterator[None]:
    """For work that no interaction started."""
    token = current_requester.set(requester)
    try:
        yield
    finally:
        current_requester.reset(token)
