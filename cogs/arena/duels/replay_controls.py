"""The controls of histories and replays. Each member watches a private copy, so nobody turns another's page."""

from dataclasses import dataclass

from bot.arena.duels.replays import Replays
from bot.matches.archive.service import Archive
from bot.matches.presenter import MatchRef
from bot.servers.settings.service import Area
from cogs.arena.duels.history import PICK_REPLAY, TURN_HISTORY, history_card
from cogs.arena.duels.replay import SHOW_ROUND, SHOW_SUMMARY, round_card, summary_card
from cogs.arena.routes import REPLAY
from cogs.core.cards import replace, reply_privately
from cogs.core.client import Interaction, server_of
from cogs.core.controls import picked
from cogs.core.feature import Feature, route
from cogs.matches.archive import require_viewable
from cogs.matches.play import match_of


@dataclass
class ReplayControls(Feature):
    archive: Archive
    replays: Replays

    area = Area.ARENA

    @route(TURN_HISTORY)
    async def turn_history(self, interaction: Interaction, fighter_id: str, number: str) -> None:
        fighter, page = await self.replays.history(server_of(interaction), int(fighter_id), int(number))
        await reply_privately(interaction, history_card(fighter, page))

    @route(PICK_REPLAY)
    async def pick_replay(self, interaction: Interaction) -> None:
        await show_summary(self.archive, self.replays, interaction, match_of(interaction, picked(interaction)))

    @route(REPLAY)
    async def open_replay(self, interaction: Interaction, match_id: str) -> None:
        await show_summary(self.archive, self.replays, interaction, match_of(interaction, match_id))

    @route(SHOW_SUMMARY)
    async def back_to_summary(self, interaction: Interaction, match_id: str) -> None:
        await show_summary(self.archive, self.replays, interaction, match_of(interaction, match_id), in_place=True)

    @route(SHOW_ROUND)
    async def show_round(self, interaction: Interaction, match_id: str, number: str) -> None:
        replay = await self.replays.of(match_of(interaction, match_id))
        await reply_privately(interaction, round_card(replay, int(number)))


async def show_summary(
    archive: Archive,
    replays: Replays,
    interaction: Interaction,
    ref: MatchRef,
    *,
    in_place: bool = False,
    share: bool = False,
) -> None:
    await require_viewable(archive, interaction, ref, share=share)
    replay = await replays.of(ref)
    # The chart may wait for a worker for longer than Discord waits for an answer.
    await interaction.response.defer(ephemeral=not share, thinking=not in_place)
    await replace(interaction, summary_card(replay, await replays.chart(replay)))
