"""What every command and click passes first."""

import asyncio
import logging
from typing import Any, cast

import discord

from bot.core.errors import Refusal
from bot.core.workers.fair_queue import Requester, current_requester
from bot.servers.settings.service import Area, Settings
from cogs.core.member_limit import MemberLimit

log = logging.getLogger(__name__)


class Gate:
    def __init__(self, rate_limit: int) -> None:
        self._rate_limit = MemberLimit(rate_limit) if rate_limit else None
        self._under_way: set[asyncio.Task[Any]] = set()
        self.closed = False

    def admit(self, interaction: discord.Interaction[Any]) -> None:
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s", described(interaction))
        if self.closed:
            raise Refusal("I am restarting. Try again in a moment; nothing is lost.")
        if task := asyncio.current_task():
            self.track(task)
        current_requester.set(Requester(interaction.guild_id, interaction.user.id))
        if self._rate_limit:
            is_autocomplete = interaction.type is discord.InteractionType.autocomplete
            self._rate_limit.count(interaction.user.id, discord.utils.utcnow(), is_autocomplete=is_autocomplete)

    def track(self, task: asyncio.Task[Any]) -> None:
        """Have `close` wait for this task."""
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)

    async def close(self, patience: float) -> None:
        """Admit nothing more, and let what is under way finish."""
        self.closed = True
        if self._under_way:
            _, late = await asyncio.wait(self._under_way, timeout=patience)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)


def described(interaction: discord.Interaction[Any]) -> str:
    """For the log, so with nothing that the member typed."""
    route = cast(dict[str, str], interaction.data).get("custom_id", "").partition(":")[0]
    what = f"/{interaction.command.qualified_name}" if interaction.command else f"control {route}"
    return f"{what} in server {interaction.guild_id}" if interaction.guild_id else f"{what} in a direct message"


async def require_area(settings: Settings, server_id: int | None, area: Area | None) -> None:
    if area and server_id and area in (await settings.of(server_id)).areas_off:
        raise Refusal(f"This server has switched off the {area} commands. A manager can undo that with /settings area.")
