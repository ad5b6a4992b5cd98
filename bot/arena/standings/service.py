"""The season's table and the hall of fame."""

from dataclasses import dataclass
from functools import partial

from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.service import Fighter
from bot.arena.rulesets.service import Rulebook
from bot.arena.standings import repo
from bot.arena.standings.honours import title_holder
from bot.arena.standings.repo import Rating as Rating
from bot.arena.standings.repo import Reign as Reign
from bot.arena.tournaments import repo as tournaments
from bot.arena.tournaments.rules import Tournament
from bot.core.clock import Clock
from bot.core.paging import Page, fetch_page
from bot.db.store import Store
from bot.matches.seasons import season_at, season_start

NAMED_IN_EACH = 5
MIN_RIVALS = 2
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
        total = await repo.rated_count(db, server_id, season)
        table = await fetch_page(total, number, partial(repo.ratings, db, server_id, season))
        return Season(season, season_start(season + 1), table)

    async def holder(self, server_id: int) -> Reign | None:
        return await title_holder(self._store.reader, server_id, self._clock())

    async def hall_of_fame(self, server_id: int) -> HallOfFame:
        db, top = self._store.reader, (await self._rulebook.of(server_id)).ranks[-1]
        past = await repo.seasons_before(db, server_id, season_at(self._clock()), NAMED_IN_EACH)
        winners = [await repo.season_winner(db, server_id, season, MIN_RIVALS) for season in past]
        best = await fighter_repo.standings(db, server_id, NAMED_IN_EACH, 0)
        return HallOfFame(
            holder=await self.holder(server_id),
            reigns=await repo.best_reigns(db, server_id, NAMED_IN_EACH),
            seasons=[winner for winner in winners if winner],
            tournaments=[held.state for held in await tournaments.won(db, server_id, NAMED_IN_EACH)],
            top_ranked=[fighter for fighter in best if fighter.rank_points >= top.points],
        )
