"""The controls of reviews and the leaderboard."""

from dataclasses import dataclass

from bot.games.pig.leaderboard import Leaderboard
from bot.games.pig.reviews import Reviews
from bot.matches.archive.service import Archive
from bot.matches.presenter import MatchRef
from bot.servers.settings.service import Area
from cogs.core.cards import replace, reply
from cogs.core.client import Interaction, server_of
from cogs.core.feature import Feature, route
from cogs.core.messages import public_message
from cogs.core.pages import turn_page
from cogs.games.pig.board import REVIEW
from cogs.games.pig.leaderboard import TURN_LEADERBOARD, leaderboard_card
from cogs.games.pig.review import SHOW_MISTAKES, SHOW_SUMMARY, crowd_card, mistakes_card, side_of, summary_card
from cogs.matches.archive import require_viewable
from cogs.matches.play import match_of


@dataclass
class PigReviewControls(Feature):
    archive: Archive
    pig_leaderboard: Leaderboard
    pig_reviews: Reviews

    area = Area.GAMES

    @route(REVIEW)
    async def open_review(self, interaction: Interaction, match_id: str) -> None:
        await show_review(self.archive, self.pig_reviews, interaction, match_of(interaction, match_id))

    @route(SHOW_SUMMARY)
    async def back_to_summary(self, interaction: Interaction, match_id: str, side: str) -> None:
        game = await self.pig_reviews.game(match_of(interaction, match_id))
        await _defer_to_own_copy(interaction)
        review = await self.pig_reviews.of(game)
        await replace(
            interaction, summary_card(game, review, int(side), await self.pig_reviews.chart(review, int(side)))
        )

    @route(SHOW_MISTAKES)
    async def list_mistakes(self, interaction: Interaction, match_id: str, side: str, number: str) -> None:
        game = await self.pig_reviews.game(match_of(interaction, match_id))
        await _defer_to_own_copy(interaction)
        await replace(interaction, mistakes_card(game, await self.pig_reviews.of(game), int(side), int(number)))

    @route(TURN_LEADERBOARD)
    async def turn_leaderboard(self, interaction: Interaction, number: str) -> None:
        season = await self.pig_leaderboard.page(server_of(interaction), int(number))
        await turn_page(interaction, leaderboard_card(season))


async def show_review(
    archive: Archive, pig_reviews: Reviews, interaction: Interaction, ref: MatchRef, *, share: bool = False
) -> None:
    game = await pig_reviews.game(ref)
    await require_viewable(archive, interaction, ref, share=share)
    if len(game.table.seats) > 2:
        await reply(interaction, crowd_card(game), private=not share)
        return
    # A review may wait for a worker for longer than Discord waits for an answer.
    await interaction.response.defer(ephemeral=not share, thinking=True)
    review, side = await pig_reviews.of(game), side_of(game.table, interaction.user.id)
    await replace(interaction, summary_card(game, review, side, await pig_reviews.chart(review, side)))


async def _defer_to_own_copy(interaction: Interaction) -> None:
    """A shared review stays as it is, and whoever presses its button reads on in private."""
    await interaction.response.defer(ephemeral=True, thinking=public_message(interaction) is not None)
