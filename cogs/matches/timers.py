"""Has the scheduler run the timers of matches, and gives turns back the time for which Discord was out of reach."""

import logging
from dataclasses import replace

import discord

from bot.matches.presenter import DAMAGED, Snapshot
from bot.matches.service import Matches
from bot.matches.timers import MatchTimers
from bot.scheduler.service import Scheduler, ServerFilter
from cogs.core.boards import BoardPresenter
from cogs.core.cards import Card, Colour
from cogs.core.client import Feature
from cogs.core.text import plain

log = logging.getLogger(__name__)


class MatchTimerCog(Feature):
    match_timers: MatchTimers
    matches: Matches
    scheduler: Scheduler

    def __post_init__(self) -> None:
        self._server_lost_at: dict[int, float] = {}

    async def cog_load(self) -> None:
        self.scheduler.add(replace(self.match_timers.job(self._presenter), after_disconnect=self._restart_turns))
        self.client.boards.renderers[DAMAGED] = DamagedRenderer()

    @Feature.listener("on_guild_remove")
    @Feature.listener("on_guild_unavailable")
    async def on_server_lost(self, server: discord.Guild) -> None:
        log.info("Server %s %s. Its games wait.", server.id, "is down" if server.unavailable else "has removed the bot")
        self._server_lost_at.setdefault(server.id, discord.utils.utcnow().timestamp())
        self.client.messages.drop_tokens_in(server.id)

    @Feature.listener("on_guild_join")
    @Feature.listener("on_guild_available")
    async def on_server_back(self, server: discord.Guild) -> None:
        """This runs for every server at each start, so only one that was lost may cost a query."""
        self.matches.backlog.retry_now(lambda ref: ref.server_id == server.id)
        if lost_at := self._server_lost_at.pop(server.id, None):
            self.client.gate.track_current_task()
            log.info("Server %s is back.", server.id)
            await self._restart_turns(lambda id_: id_ == server.id, discord.utils.utcnow().timestamp() - lost_at)

    async def _restart_turns(self, serves: ServerFilter, away: float, restarted: bool = False) -> None:
        """The boards are redrawn in the background, so that the shard's timers need not wait for them."""
        boards = await self.match_timers.restart_turns(serves, away, restarted=restarted)
        if not self.client.gate.closed:  # Otherwise the next start redraws them.
            self.client.gate.start(self.match_timers.redraw(boards, self._presenter))

    def _presenter(self) -> BoardPresenter:
        return BoardPresenter(self.client.boards)


class DamagedRenderer:
    def board(self, match: Snapshot[str]) -> Card:
        return Card(plain(match.view), "This game cannot go on", Colour.PAST)

    final_card = board
