"""Where a message goes, how its delivery can fail, and when to try again."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from bot.core.clock import Clock

MIN_RETRY_SECONDS = 5
MAX_RETRY_SECONDS = 60
"""The longest wait after a temporary fault. Without access, the waits grow without limit."""
NO_ACCESS_SECONDS = 3600
"""How long a match that holds gold or fighters waits for access. One try is made at just that time."""
GIVE_UP_SECONDS = 7 * 24 * 3600
"""How long a message waits for a channel to which the bot has no access."""


class Placement(NamedTuple):
    """Where a message is. `parent_id` is where it goes if its thread is deleted."""

    channel_id: int
    parent_id: int | None = None
    message_id: int | None = None


class LiveRef(NamedTuple):
    """Names a card that several members change, such as a combat tracker."""

    kind: str
    id: int
    """The id of the fight or session that the card shows."""
    server_id: int
    channel_id: int


class LiveRow(NamedTuple):
    ref: LiveRef
    message_id: int | None
    changes: int
    """How many changes are not shown yet."""
    changed_at: int
    """When the first of those was made."""


class Undelivered(Exception):
    """Discord did not take a message. `retry_after` is the least wait before another try, in seconds."""

    def __init__(self, retry_after: float = 0) -> None:
        self.retry_after = retry_after


class NoAccess(Undelivered):
    """The channel or the server is gone or closed to the bot, so waiting alone will not help."""


class Uneditable(NoAccess):
    """The message is in a private place that the bot cannot view. Members there can still see and use it."""


Key = TypeVar("Key", bound=Hashable)


@dataclass
class _Entry:
    since: int
    retry_at: int
    lacks_access: bool
    paused_at: float


class Backlog(Generic[Key]):
    """The messages that Discord has not taken. It is kept in memory, since a start finds them in the database."""

    def __init__(self, clock: Clock, max_wait: int = MAX_RETRY_SECONDS) -> None:
        self._clock = clock
        self._max_wait = max_wait
        self._entries: dict[Key, _Entry] = {}

    def __contains__(self, key: Key) -> bool:
        return key in self._entries

    def add(self, key: Key, failure: Undelivered, paused_at: float = math.inf) -> None:
        """Schedule the next try. The waits grow, since Discord bans an address that it refuses too often."""
        now, lacks_access = self._clock(), isinstance(failure, NoAccess)
        earlier = self._entries.get(key)
        since = earlier.since if earlier else now
        wait = (now - since) // 2
        if not lacks_access:
            wait = min(wait, self._max_wait)
        elif now < since + NO_ACCESS_SECONDS:
            wait = min(wait, since + NO_ACCESS_SECONDS - now)
        retry_at = now + max(wait, MIN_RETRY_SECONDS, math.ceil(failure.retry_after))
        paused_at = min(paused_at, earlier.paused_at if earlier else now)
        self._entries[key] = _Entry(since, retry_at, lacks_access, paused_at)

    def remove(self, key: Key) -> None:
        self._entries.pop(key, None)

    def retry_at(self, key: Key) -> int:
        """0 for a message that is not waiting."""
        return self._entries[key].retry_at if key in self._entries else 0

    def due(self) -> list[Key]:
        now = self._clock()
        return [key for key, entry in self._entries.items() if entry.retry_at <= now]

    def retry_now(self, is_affected: Callable[[Key], bool]) -> None:
        """Call it after a change that may have given the bot its access back."""
        for key, entry in self._entries.items():
            if entry.lacks_access and is_affected(key):
                entry.retry_at = 0

    def lacks_access(self, key: Key, seconds: int = 0) -> bool:
        """Whether the last try found no access, and the message has been waiting for at least `seconds`."""
        entry = self._entries.get(key)
        return bool(entry and entry.lacks_access and self._clock() >= entry.since + seconds)

    def paused_at(self, key: Key) -> float:
        """When the turn of a waiting board was paused, or last got its lost time back."""
        return self._entries[key].paused_at

    def mark_resumed(self, key: Key) -> None:
        self._entries[key].paused_at = self._clock()
