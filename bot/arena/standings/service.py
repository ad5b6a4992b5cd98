"""Season ratings, the title, the hall of fame, and Discord roles by rank."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from bot.arena.duels import repo as duel_repo
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter
from bot.arena.rules.payout import Outcome, Result
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Fight
from bot.arena.rulesets.service import Rulesets
from bot.arena.standings import repo
from bot.arena.standings.rules import Rating, Reign, reigns_after, title_expiry
from bot.arena.tournaments import repo as tournament_repo
from bot.arena.tournaments.rules import Tournament
from bot.arena.venues.outbox import RankChanged, enqueue
from bot.core.paging import Page
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.db.store import Service, Store
from bot.matches.ratings import STARTING_RATING, rating_change, season_at, season_start
from bot.servers.service import ServerSettings, Settings

HALL_OF_FAME_SIZE = 5
"""The length of each of its lists."""
MIN_RIVALS = 2
"""The different opponents needed to win a season."""
SwapRole = Callable[[int, int | None, int | None], Awaitable[bool]]
"""Takes a member, the role to take away and the role to give. Returns whether it was done."""
_SCORES = {Result.WIN: 1, Result.DRAW: 0.5, Result.LOSS: 0}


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


class Standings(Service):
    _rulesets: Rulesets

    async def season(self, server_id: int, number: int) -> Season:
        db, season = self._store.reader, season_at(self._clock())
        return Season(season, season_start(season + 1), await repo.ratings(db, server_id, season, number))

    async def holder(self, server_id: int) -> Reign | None:
        return await title_holder(self._store.reader, server_id, self._clock())

    async def hall_of_fame(self, server_id: int) -> HallOfFame:
        db, top = self._store.reader, (await self._rulesets.of(server_id)).ranks[-1]
        past = await repo.seasons_before(db, server_id, season_at(self._clock()), HALL_OF_FAME_SIZE)
        winners = [await repo.season_winner(db, server_id, season, MIN_RIVALS) for season in past]
        best = await fighter_repo.standings(db, server_id, HALL_OF_FAME_SIZE, 0)
        return HallOfFame(
            holder=await self.holder(server_id),
            reigns=await repo.best_reigns(db, server_id, HALL_OF_FAME_SIZE),
            seasons=[winner for winner in winners if winner],
            tournaments=[
                tournament.state for tournament in await tournament_repo.won(db, server_id, HALL_OF_FAME_SIZE)
            ],
            top_ranked=[fighter for fighter in best if fighter.rank_points >= top.points],
        )


@dataclass
class RankRoles:
    """Discord roles by rank. A member has at most one, for the rank of their highest fighter."""

    _store: Store
    _rulesets: Rulesets
    _settings: Settings

    async def assign(self, server_id: int, rank: int, role_id: int | None) -> ServerSettings:
        """Without a role, members of that rank get the role of the next lower rank that has one."""

        def edit(old: ServerSettings) -> ServerSettings:
            others = {key: role for key, role in old.rank_roles.items() if key != rank}
            return replace(old, rank_roles=others | ({rank: role_id} if role_id else {}))

        changed = await self._settings.change(server_id, edit)
        async with self._store.transaction(server_id) as tx:
            for member in await fighter_repo.owners(tx, server_id):
                await enqueue(tx, server_id, RankChanged(member))
        return changed

    async def sync(self, server_id: int, member: int, swap: SwapRole) -> None:
        db, roles = self._store.reader, (await self._settings.of(server_id)).rank_roles
        given, due = await repo.rank_role(db, server_id, member), None
        if roles:
            rules = await self._rulesets.of(server_id)
            owned = await fighter_repo.owned_by(db, server_id, member)
            rank = max((rules.rank(one.rank_points) for one in owned), default=-1)
            reached = [key for key in roles if key <= rank]
            due = roles[max(reached)] if reached else None
        if due != given and await swap(member, given, due):
            async with self._store.transaction(server_id) as tx:
                await repo.save_rank_role(tx, server_id, member, due)
                # If they deleted their data during the swap, the role must be taken away again.
                if due and not await fighter_repo.ever_owned_by(tx, server_id, member):
                    await enqueue(tx, server_id, RankChanged(member))


async def rating_of(db: Reader, server_id: int, member: int, now: int) -> Rating:
    season = season_at(now)
    return await repo.rating(db, server_id, season, member) or Rating(season, member, 0, STARTING_RATING)


async def update_ratings(tx: Transaction, server_id: int, fight: Fight, decided: list[Outcome], now: int) -> None:
    one, other = [await rating_of(tx, server_id, each.player, now) for each in fight.combatants]
    met = [await duel_repo.meetings(tx, server_id, each.member_id, season_start(one.season)) for each in (one, other)]
    change = rating_change(one.rating, other.rating, _SCORES[decided[0].result], met[0][other.member_id] - 1)
    for old, combatant, rivals, gain in zip((one, other), fight.combatants, met, (change, -change), strict=True):
        assert combatant.entrant.fighter_id
        new = Rating(old.season, old.member_id, combatant.entrant.fighter_id, old.rating + gain, old.fights + 1)
        await repo.save_rating(tx, server_id, new._replace(rivals=len(rivals)))


async def title_holder(db: Reader, server_id: int, now: int) -> Reign | None:
    reign = await repo.last_reign(db, server_id)
    return reign if reign and reign.ends_at > now else None


async def award_title(tx: Transaction, server_id: int, rules: Ruleset, fighter_id: int, now: int) -> None:
    await repo.save_reign(tx, server_id, Reign(new_id(), fighter_id, now, title_expiry(rules, now)))


async def vacate_title(tx: Transaction, fighter: Fighter, now: int) -> None:
    reign = await title_holder(tx, fighter.server_id, now)
    if reign and reign.fighter_id == fighter.id:
        await repo.save_reign(tx, fighter.server_id, reign._replace(ends_at=now))


async def contest_title(tx: Transaction, server_id: int, rules: Ruleset, fight: Fight, now: int) -> None:
    """Every ranked duel that the holder entered with the title is for it, even if the title expired in mid-fight."""
    if any(one.entrant.titled for one in fight.combatants) and (reign := await repo.last_reign(tx, server_id)):
        for changed in reigns_after(rules, reign, fight, new_id(), now):
            await repo.save_reign(tx, server_id, changed)
