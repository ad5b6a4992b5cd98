"""The base of the games' cogs."""

from bot.matches.presenter import MatchRef
from bot.matches.service import Matches
from cogs.core.boards import Receipt
from cogs.core.cards import Card
from cogs.core.client import Interaction
from cogs.core.feature import Feature
from cogs.matches.play import match_of, playing


class GameCog(Feature):
    matches: Matches

    async def act_on_board(
        self, interaction: Interaction, match_id: str, step: str, action: object, receipt: Card | None = None
    ) -> None:
        """For a control that is valid only at the step that its id names."""
        ref = match_of(interaction, match_id)
        async with playing(self.matches, interaction, ref, receipt) as presenter:
            await self.matches.act(ref, int(step), action, presenter)

    async def act_now(self, interaction: Interaction, ref: MatchRef, action: object, receipt: Receipt | Card) -> None:
        """For an action that means the same at any step, such as joining or leaving."""
        async with playing(self.matches, interaction, ref, receipt) as presenter:
            await self.matches.act(ref, None, action, presenter)
