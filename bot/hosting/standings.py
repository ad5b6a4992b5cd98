"""The season's table and the hall of fame."""

from dataclasses import dataclass
from functools import partial

from bot.games.arena.tournament import Tournament
from bot.hosting.clock import Clock
from bot.hosting.fighters import Fighter
from bot.hosting.honours import title_holder
from bot.hosting.paging import Page, page_of
from bot.hosting.rulebook import Rulebook
from bot.hosting.seasons import season_at, season_start
from bot.store import fighters, honours, tournaments
from bot.store.database import Store
from bot.store.honours import Rating as Rating
from bot.store.honours import Reign as Reign

NAMED_IN_EACH = 5
FEWEST_RIVALS = 2
"""To win a season."""


@dataclass(frozen=True)
class Season:
    number: int
    ends_at: int
    table: Page[Rating]


@dataclass(frozen=True)
class HallOfFame:
    holder: Reign | None
    reigns: list[Reign]
    seasons: list[Rating]
    tournaments: list[Tournament]
    top_ranked: list[Fighter]


class Standings:
    def __init__(self, store: Store, clock: Clock, rulebook: Rulebook) -> None:
        self._store = store
        self._clock = clock
        self._rulebook = rulebook

    async def season(self, server_id: int, number: int) -> Season:
        db, season = self._store.reader, season_at(self._clock())
        total = await honours.rated_count(db, server_id, season)
        table = await page_of(total, number, partial(honours.ratings, db, server_id, season))
        return Season(season, season_start(season + 1), table)

    async def holder(self, server_id: int) -> Reign | None:
        return await title_holder(self._store.reader, server_id, self._clock())

    async def hall_of_fame(self, server_id: int) -> HallOfFame:
        db, top = self._store.reader, (await self._rulebook.of(server_id)).ranks[-1]
        past = await honours.seasons_before(db, server_id, season_at(self._clock()), NAMED_IN_EACH)
        winners = [await honours.season_winner(db, server_id, season, FEWEST_RIVALS) for season in past]
        best = await fighters.standings(db, server_id, NAMED_IN_EACH, 0)
        return HallOfFame(
            holder=await self.holder(server_id),
            reigns=await honours.best_reigns(db, server_id, NAMED_IN_EACH),
            seasons=[winner for winner in winners if winner],
            tournaments=[held.state for held in await tournaments.won(db, server_id, NAMED_IN_EACH)],
            top_ranked=[fighter for fighter in best if fighter.rank_points >= top.points],
        )
