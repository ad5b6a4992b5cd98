"""The checks that every command and click passes first: shutdown, rate limit and area switches."""

import asyncio
import logging
from collections import Counter
from collections.abc import Coroutine
from datetime import datetime
from typing import Any, cast

import discord

from bot.core.errors import Refusal
from bot.core.workers.fair_queue import Requester, current_requester
from bot.servers.service import Area, Settings

log = logging.getLogger(__name__)

MIN_PER_SECOND = 20
AUTOCOMPLETES_PER_ACTION = 3


class Gate:
    def __init__(self, rate_limit: int) -> None:
        self._rate_limit = MemberLimit(rate_limit) if rate_limit else None
        self._running: set[asyncio.Task[Any]] = set()
        self.closed = False

    def admit(self, interaction: discord.Interaction[Any]) -> None:
        """Raises `Refusal` during a shutdown, or if the member is over the rate limit."""
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s", describe_interaction(interaction))
        if self.closed:
            raise Refusal("I am restarting. Try again in a moment; nothing is lost.")
        self.track_current_task()
        current_requester.set(Requester(interaction.guild_id, interaction.user.id))
        if self._rate_limit:
            is_autocomplete = interaction.type is discord.InteractionType.autocomplete
            self._rate_limit.count(interaction.user.id, discord.utils.utcnow(), is_autocomplete=is_autocomplete)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Run it in the background. `close` waits for it."""
        self.track(asyncio.create_task(work))

    def track_current_task(self) -> None:
        if task := asyncio.current_task():
            self.track(task)

    def track(self, task: asyncio.Task[Any]) -> None:
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def close(self, seconds: float) -> None:
        """Refuse new interactions, and cancel those that are still running after `seconds`."""
        self.closed = True
        if self._running:
            _, late = await asyncio.wait(self._running, timeout=seconds)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)


def describe_interaction(interaction: discord.Interaction[Any]) -> str:
    """Names the command or control for the log. It leaves out whatever the member typed."""
    route = cast(dict[str, str], interaction.data).get("custom_id", "").partition(":")[0]
    what = f"/{interaction.command.qualified_name}" if interaction.command else f"control {route}"
    return f"{what} in server {interaction.guild_id}" if interaction.guild_id else f"{what} in a direct message"


async def require_area(settings: Settings, server_id: int | None, area: Area | None) -> None:
    if area and server_id and area in (await settings.of(server_id)).areas_off:
        raise Refusal(f"This server has switched off the {area} commands. A manager can undo that with /settings area.")


class MemberLimit:
    """How often one member may use the bot."""

    def __init__(self, per_minute: int) -> None:
        self._actions = _Window(60, per_minute)
        # Counted separately, so that typing a command cannot use up the allowance for sending it.
        self._autocompletes = _Window(60, AUTOCOMPLETES_PER_ACTION * per_minute)
        # A minute's allowance in one burst would block the event loop past Discord's deadline for other members.
        self._burst = _Window(1, max(MIN_PER_SECOND, per_minute // 12))

    def count(self, member: int, moment: datetime, *, is_autocomplete: bool) -> None:
        """Raises a `Refusal` past the limit."""
        now = int(moment.timestamp())
        minute = self._autocompletes if is_autocomplete else self._actions
        if not minute.allows(member, now):
            raise Refusal(f"That is over {minute.limit} actions in a minute. Try again in {60 - now % 60} s.")
        if not self._burst.allows(member, now):
            raise Refusal("That is too many actions at once. Try again in a second.")


class _Window:
    """A fixed-window counter. It is emptied at the end of each window, so it cannot grow."""

    def __init__(self, seconds: int, limit: int) -> None:
        self.limit = limit
        self._seconds = seconds
        self._number = 0
        self._counts: Counter[int] = Counter()

    def allows(self, member: int, now: int) -> bool:
        if now // self._seconds != self._number:
            self._number, self._counts = now // self._seconds, Counter()
        self._counts[member] += 1
        return self._counts[member] <= self.limit
