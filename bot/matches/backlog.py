"""The boards that Discord has not taken, and when to try each again. A restart forgets them, and redraws all anyway."""

import math
from dataclasses import dataclass

from bot.core.clock import Clock
from bot.matches.presenter import MatchRef, ShutOut, Undelivered

REPOST_SECONDS = 5
MAX_PAUSE_SECONDS = 60
"""Between tries, for a fault that passes by itself."""
SHUT_OUT_SECONDS = 3600
"""How long a match that holds gold or fighters waits to be let back in."""


@dataclass
class _Miss:
    since: int
    retry_at: int
    is_shut_out: bool
    paused_at: float
    """The turn's time has stood still since then, and has not been given back yet."""


class Backlog:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._misses: dict[MatchRef, _Miss] = {}

    def __contains__(self, ref: MatchRef) -> bool:
        return ref in self._misses

    def note(self, ref: MatchRef, failure: Undelivered, paused_at: float = math.inf) -> None:
        """The pauses grow, since Discord bans an address that it has to refuse too often."""
        now, is_shut_out = self._clock(), isinstance(failure, ShutOut)
        since = self._misses[ref].since if ref in self._misses else now
        pause = (now - since) // 2
        if not is_shut_out:
            pause = min(pause, MAX_PAUSE_SECONDS)
        elif now < since + SHUT_OUT_SECONDS:
            pause = min(pause, since + SHUT_OUT_SECONDS - now)
        retry_at = now + max(pause, REPOST_SECONDS, math.ceil(failure.retry_after))
        paused_at = min(paused_at, self.paused_at(ref) if ref in self._misses else now)
        self._misses[ref] = _Miss(since, retry_at, is_shut_out, paused_at)

    def paused_at(self, ref: MatchRef) -> float:
        return self._misses[ref].paused_at

    def mark_resumed(self, ref: MatchRef) -> None:
        """The turn has been given its time back up to now."""
        self._misses[ref].paused_at = self._clock()

    def clear(self, ref: MatchRef) -> None:
        self._misses.pop(ref, None)

    def hurry(self, server_id: int) -> None:
        """Something in the server has changed that may let us back in."""
        for ref, miss in self._misses.items():
            if ref.server_id == server_id and miss.is_shut_out:
                miss.retry_at = 0

    def due(self) -> list[MatchRef]:
        now = self._clock()
        return [ref for ref, miss in self._misses.items() if miss.retry_at <= now]

    def is_shut_out(self, ref: MatchRef, seconds: int = 0) -> bool:
        """With `seconds`, only if the board has been missing for that long."""
        miss = self._misses.get(ref)
        return bool(miss and miss.is_shut_out and self._clock() >= miss.since + seconds)
