"""Looking back on a game of Pig, from its stored events."""

from dataclasses import dataclass

from bot.core.errors import Refusal
from bot.core.workers.pool import Workers
from bot.games.pig.match_type import PigMatchType
from bot.games.pig.picture import win_chance_chart
from bot.games.pig.rules.review import Review, review
from bot.games.pig.rules.state import Event, Table
from bot.games.pig.strategies import Strategies
from bot.matches.archive.service import Archive
from bot.matches.presenter import MatchRef

REVIEW_SECONDS = 20
MARKED_FROM = 0.005
"""A cheaper mistake is listed, but would only clutter the chart."""


@dataclass(frozen=True)
class PastGame:
    ref: MatchRef
    table: Table
    events: list[Event]


class Reviews:
    def __init__(self, archive: Archive, strategies: Strategies, workers: Workers) -> None:
        self._archive = archive
        self._strategies = strategies
        self._workers = workers

    async def game(self, ref: MatchRef) -> PastGame:
        match = await self._archive.finished(ref)
        if match.row.game != PigMatchType.name:
            raise Refusal("That is not a game of Pig. Pick one from the list.")
        return PastGame(ref, match.state, await self._archive.events(match))

    async def of(self, game: PastGame) -> Review:
        """Only for a game of two."""
        strategy = await self._strategies.of(game.table.dice)
        return await self._workers.run(review, game.table, game.events, strategy, seconds=REVIEW_SECONDS)

    async def chart(self, reviewed: Review, seat: int) -> bytes | None:
        """A PNG of that seat's chances, unless drawing fails. A review is worth having without it."""
        turns = [turn for turn, _ in reviewed.course]
        marks = [
            [mistake.moment for mistake in reviewed.accounts[side].mistakes if mistake.cost >= MARKED_FROM]
            for side in (seat, 1 - seat)
        ]
        return await self._archive.chart(win_chance_chart, turns, reviewed.chances(seat), marks)
