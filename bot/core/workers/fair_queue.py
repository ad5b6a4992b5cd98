"""Decides whose job runs next: servers take turns, and within a server its members do."""

import asyncio
from bisect import insort
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple


class Priority(IntEnum):
    """Orders one member's own jobs. It never moves a job ahead of another member's."""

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
"""Set for each interaction's task, so that every job counts against the member who caused it."""


@contextmanager
def on_behalf_of(requester: Requester) -> Iterator[None]:
    """Set the requester for work that no interaction started."""
    token = current_requester.set(requester)
    try:
        yield
    finally:
        current_requester.reset(token)


@dataclass(eq=False)
class Ticket:
    requester: Requester
    priority: Priority
    worker: asyncio.Future[int] = field(default_factory=asyncio.Future)
    """The number of its worker, once its turn has come."""


class FairQueue:
    """A member has one worker at a time, besides one for a slow job. A server leaves one worker for the others."""

    def __init__(self, workers: int) -> None:
        self._running: list[Ticket | None] = [None] * workers
        self._max_per_server = max(1, workers - 1)
        self._waiting: dict[Hashable, dict[Hashable, list[Ticket]]] = {}
        """By server and then by member, each in the order of their turns."""

    async def acquire(self, requester: Requester, priority: Priority) -> int:
        """Waits for a worker, and returns its number, which must be passed to `release`."""
        ticket = Ticket(requester, priority)
        tickets = self._waiting.setdefault(requester.server, {}).setdefault(requester.member, [])
        insort(tickets, ticket, key=lambda each: each.priority)
        self._dispatch()
        try:
            return await asyncio.shield(ticket.worker)
        except asyncio.CancelledError:
            if ticket.worker.done():
                self.release(ticket.worker.result())
            else:
                self._remove(ticket)
            raise

    def release(self, worker: int) -> None:
        ticket, self._running[worker] = self._running[worker], None
        assert ticket
        self._send_to_back(ticket.requester)  # Behind whoever came while the job ran.
        self._dispatch()

    def _dispatch(self) -> None:
        while None in self._running and (ticket := self._next()):
            # The lowest number, so that a quiet bot needs only one process.
            worker = self._running.index(None)
            self._running[worker] = ticket
            self._remove(ticket)
            self._send_to_back(ticket.requester)
            ticket.worker.set_result(worker)

    def _next(self) -> Ticket | None:
        in_order = (ticket for members in self._waiting.values() for tickets in members.values() for ticket in tickets)
        return next(filter(self._may_run, in_order), None)

    def _may_run(self, ticket: Ticket) -> bool:
        running, who = [other for other in self._running if other], ticket.requester
        if sum(other.requester.server == who.server for other in running) >= self._max_per_server:
            return False
        if ticket.priority is Priority.SLOW:
            return all(other.priority is not Priority.SLOW for other in running)
        return all(other.priority is Priority.SLOW or other.requester.member != who.member for other in running)

    def _remove(self, ticket: Ticket) -> None:
        server, member = ticket.requester.server, ticket.requester.member
        members = self._waiting[server]
        members[member].remove(ticket)
        if not members[member]:
            del members[member]
        if not members:
            del self._waiting[server]

    def _send_to_back(self, requester: Requester) -> None:
        _move_to_end(self._waiting.get(requester.server, {}), requester.member)
        _move_to_end(self._waiting, requester.server)


def _move_to_end(queue: dict[Hashable, Any], key: Hashable) -> None:
    if key in queue:
        queue[key] = queue.pop(key)
