"""Discord's rate limits for each route and channel. It publishes no numbers, so these are the reported ones."""

import re
from dataclasses import dataclass
from typing import NamedTuple

POST, EDIT = r"POST channels/\d+/messages", r"PATCH channels/\d+/messages"
NEW_THREAD = r"POST channels/\d+(?:/messages/\d+)?/threads"
OLD_EDIT = "edit of a message that is over an hour old"
"""No header announces this limit. It is refused as a 429 with the code 30046."""


class Limit(NamedTuple):
    requests: int
    seconds: float


@dataclass
class Bucket:
    limit: Limit
    name: str
    resets_at: float
    used: int = 0

    @property
    def is_overdrawn(self) -> bool:
        return self.used > self.limit.requests

    def headers(self, now: float) -> dict[str, str]:
        return {
            "X-RateLimit-Limit": str(self.limit.requests),
            "X-RateLimit-Remaining": str(max(0, self.limit.requests - self.used)),
            "X-RateLimit-Reset": f"{self.resets_at:.3f}",
            "X-RateLimit-Reset-After": f"{self.resets_at - now:.3f}",
            "X-RateLimit-Bucket": self.name,
        }


class RateLimits:
    def __init__(self) -> None:
        # Messages are reported to have 5 in 5 s. The scenarios play far faster than people do.
        self._usual = {NEW_THREAD: Limit(50, 300), POST: Limit(50, 1), EDIT: Limit(50, 1), OLD_EDIT: Limit(3, 20)}
        self._special: dict[tuple[str, str], Limit] = {}
        self._buckets: dict[tuple[str, str], Bucket] = {}

    def set(self, route: str, channel_id: str, limit: Limit) -> None:
        self._special[route, channel_id] = limit
        self._buckets.pop((route, channel_id), None)

    def count(self, line: str, channel_id: str, now: float) -> Bucket | None:
        """Count one request, and return its bucket if it has one."""
        for number, (route, usual) in enumerate(self._usual.items()):
            if re.match(route, line):
                key = route, channel_id
                if key not in self._buckets or self._buckets[key].resets_at <= now:
                    limit = self._special.get(key, usual)
                    self._buckets[key] = Bucket(limit, f"bucket{number}", now + limit.seconds)
                self._buckets[key].used += 1
                return self._buckets[key]
        return None
