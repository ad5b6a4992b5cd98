"""Who may enter a fight, as what, and whether it counts."""

from collections import Counter
from collections.abc import Sequence

from bot.games.arena.actions import Banner, Entrant, Sponsor, Unranked
from bot.games.arena.fighter import stats_of
from bot.games.arena.gear import fitted
from bot.games.arena.ruleset import Ruleset
from bot.hosting.clock import Clock
from bot.hosting.fighters import Fighter
from bot.hosting.honours import title_holder
from bot.hosting.settings import Settings
from bot.refusal import Refusal
from bot.store import bouts, conduct, departures, guilds, nights, styles
from bot.store.session import Reader

HOUR = 3600


class Admission:
    def __init__(self, clock: Clock, settings: Settings) -> None:
        self._clock = clock
        self._settings = settings

    async def entrant(self, db: Reader, rules: Ruleset, fighter: Fighter) -> Entrant:
        if fighter.build.class_key not in rules.classes:
            raise Refusal(f"{fighter.name} does not fit the rules that this challenge was made under. Make a new one.")
        build, style = fitted(rules, fighter.build), await styles.get(db, fighter.id)
        stats = stats_of(rules, fighter.name, build, fighter.rank_points)
        reign = await title_holder(db, fighter.server_id, self._clock())
        titled = reign is not None and reign.fighter_id == fighter.id
        return Entrant(stats, build.specs, fighter.id, fighter.balance, style.entrance, style.victory, titled)

    async def meetings(
        self, db: Reader, server_id: int, rules: Ruleset, member: int, *, in_groups: bool = False
    ) -> Counter[int]:
        """Those that count against the limit for each pair of members."""
        since = self._clock() - rules.limits.ranked_hours * HOUR
        return await bouts.meetings(db, server_id, member, since, in_groups=in_groups)

    async def why_unranked(
        self, db: Reader, server_id: int, rules: Ruleset, member: int, rivals: Sequence[int], *, in_group: bool = False
    ) -> Unranked | None:
        only_on_nights = (await self._settings.of(server_id)).ranked_only_on_nights
        if only_on_nights and not await nights.open_at(db, server_id, self._clock()):
            return Unranked.NO_NIGHT
        met = await self.meetings(db, server_id, rules, member, in_groups=in_group) if rivals else Counter()
        if rivals and not in_group:
            own = await self._carried_over(db, server_id, member)
            met.update({rival: own + await self._carried_over(db, server_id, rival) for rival in rivals})
        return Unranked.MET_TOO_OFTEN if any(met[rival] >= rules.limits.ranked_fights for rival in rivals) else None

    async def _carried_over(self, db: Reader, server_id: int, member: int) -> int:
        """The meetings from before the member deleted their data, or a friend could beat them all day."""
        return (await departures.of(db, server_id, member, self._clock())).meetings

    async def require_fit(self, db: Reader, fighter: Fighter) -> None:
        """For a ranked fight."""
        now = self._clock()
        await require_unbarred(db, fighter, now)
        if fighter.resting_night_id and (await self._settings.of(fighter.server_id)).rest:
            night = await nights.open_at(db, fighter.server_id, now)
            if night and night.id == fighter.resting_night_id:
                raise Refusal(
                    f"{fighter.name} went down tonight and rests until the night ends. "
                    "Sparring is still open (/arena spar), and so is another fighter (/fighter use)."
                )


async def sponsors(db: Reader, rules: Ruleset, fighters: Sequence[Fighter]) -> list[Sponsor]:
    """Fixes guild and tithe for a ranked duel."""
    fee, found = rules.economy.entry_fee, []
    pledged: Counter[int] = Counter()
    for fighter in fighters:
        if fighter.guild_id and (guild := await guilds.get(db, fighter.server_id, fighter.guild_id)):
            pledged[guild.id] += fee
            banner = Banner(guild.id, guild.name, guild.tithe, pays=guild.spare_gold >= pledged[guild.id])
            found.append(Sponsor(fighter.owner_id, banner))
    return found


async def require_unbarred(db: Reader, fighter: Fighter, now: int) -> None:
    if (left := await conduct.barred_until(db, fighter.server_id, fighter.owner_id) - now) > 0:
        hours = -(-left // HOUR)
        span = "an hour" if hours == 1 else f"{hours} hours" if hours < 48 else f"{-(-hours // 24)} days"
        raise Refusal(f"A host has barred the owner of {fighter.name} for up to {span} more. Sparring is still open.")


def require_seasoned(rules: Ruleset, fighter: Fighter, deed: str) -> None:
    """Keeps starting gold from being handed to a friend, and a fresh account from voting."""
    if fighter.ranked_fights < rules.limits.fights_before_giving:
        raise Refusal(
            f"A fighter may {deed} after {rules.limits.fights_before_giving} ranked fights, "
            f"and {fighter.name} has had {fighter.ranked_fights}."
        )
