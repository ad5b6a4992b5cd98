"""How often one member may use the bot."""

from collections import Counter
from datetime import datetime

from bot.core.errors import Refusal

MIN_PER_SECOND = 20
AUTOCOMPLETES_PER_ACTION = 3


class MemberLimit:
    def __init__(self, per_minute: int) -> None:
        self._actions = _Window(60, per_minute)
        # Apart from actions, so that typing never uses up the command that is being typed.
        self._autocompletes = _Window(60, AUTOCOMPLETES_PER_ACTION * per_minute)
        # A whole minute's worth at once would hold the event loop for longer than Discord waits for anyone else.
        self._burst = _Window(1, max(MIN_PER_SECOND, per_minute // 12))

    def count(self, member: int, moment: datetime, *, is_autocomplete: bool) -> None:
        """Raises a `Refusal` past the limit."""
        now = int(moment.timestamp())
        minute = self._autocompletes if is_autocomplete else self._actions
        if not minute.admits(member, now):
            raise Refusal(f"That is over {minute.limit} actions in a minute. Try again in {60 - now % 60} s.")
        if not self._burst.admits(member, now):
            raise Refusal("That is too many actions at once. Try again in a second.")


class _Window:
    """Forgets every member when its time is up, so it cannot grow."""

    def __init__(self, seconds: int, limit: int) -> None:
        self.limit = limit
        self._seconds = seconds
        self._number = 0
        self._counts: Counter[int] = Counter()

    def admits(self, member: int, now: int) -> bool:
        if now // self._seconds != self._number:
            self._number, self._counts = now // self._seconds, Counter()
        self._counts[member] += 1
        return self._counts[member] <= self.limit
