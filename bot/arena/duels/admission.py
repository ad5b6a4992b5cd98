"""Who may enter a fight, with which stats, and whether the fight is ranked."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from bot.arena.departures import repo as departure_repo
from bot.arena.duels import repo
from bot.arena.fighters import repo as fighter_repo
from bot.arena.fighters.rules import Fighter
from bot.arena.guilds import repo as guild_repo
from bot.arena.moderation import repo as moderation_repo
from bot.arena.nights import repo as night_repo
from bot.arena.rules.actions import Sponsor, Sponsorship, Unranked
from bot.arena.rules.fighter import Entrant, stats_of
from bot.arena.rules.gear import fit_to_rules
from bot.arena.rules.ruleset import Ruleset
from bot.arena.standings.service import title_holder
from bot.core.clock import HOUR, Clock
from bot.core.errors import Refusal
from bot.db.protocols import Reader
from bot.servers.settings.service import Settings


class Admission:
    def __init__(self, clock: Clock, settings: Settings) -> None:
        self._clock = clock
        self._settings = settings

    async def entrant(self, db: Reader, rules: Ruleset, fighter: Fighter) -> Entrant:
        if fighter.build.class_key not in rules.classes:
            raise Refusal(f"{fighter.name} does not fit the rules that this challenge was made under. Make a new one.")
        build, style = fit_to_rules(rules, fighter.build), await fighter_repo.style(db, fighter.id)
        stats = stats_of(rules, fighter.name, build, fighter.rank_points)
        reign = await title_holder(db, fighter.server_id, self._clock())
        titled = reign is not None and reign.fighter_id == fighter.id
        return Entrant(stats, build.specs, fighter.id, fighter.balance, style.entrance, style.victory, titled)

    async def meetings(
        self, db: Reader, server_id: int, rules: Ruleset, member: int, *, in_groups: bool = False
    ) -> Counter[int]:
        """The member's recent fights with each other member, which count toward the limit on ranked fights."""
        since = self._clock() - rules.limits.ranked_hours * HOUR
        return await repo.meetings(db, server_id, member, since, in_groups=in_groups)

    async def why_unranked(
        self, db: Reader, server_id: int, rules: Ruleset, member: int, rivals: Sequence[int], *, in_group: bool = False
    ) -> Unranked | None:
        only_on_nights = (await self._settings.of(server_id)).ranked_only_on_nights
        if only_on_nights and not await night_repo.open_at(db, server_id, self._clock()):
            return Unranked.NO_NIGHT
        if not rivals:
            return None
        met = await self.meetings(db, server_id, rules, member, in_groups=in_group)
        if not in_group:
            own = await self._carried_over(db, server_id, member)
            met.update({rival: own + await self._carried_over(db, server_id, rival) for rival in rivals})
        return Unranked.MET_TOO_OFTEN if any(met[rival] >= rules.limits.ranked_fights for rival in rivals) else None

    async def _carried_over(self, db: Reader, server_id: int, member: int) -> int:
        """Fights from before the member deleted their data. Otherwise deletion would reset the limit."""
        return (await departure_repo.of(db, server_id, member, self._clock())).meetings

    async def require_fit(self, db: Reader, fighter: Fighter) -> None:
        """Refuses a ranked fight if the owner is barred or the fighter must rest."""
        now = self._clock()
        await require_unbarred(db, fighter, now)
        if fighter.resting_night_id and (await self._settings.of(fighter.server_id)).rest:
            night = await night_repo.open_at(db, fighter.server_id, now)
            if night and night.id == fighter.resting_night_id:
                raise Refusal(
                    f"{fighter.name} went down tonight and rests until the night ends. "
                    "Sparring is still open (/arena spar), and so is another fighter (/fighter use)."
                )


async def sponsors(db: Reader, rules: Ruleset, fighters: Sequence[Fighter]) -> list[Sponsor]:
    """The actions that fix each fighter's guild and tithe for a ranked duel."""
    found = []
    pledged: Counter[int] = Counter()
    for fighter in fighters:
        if fighter.guild_id and (guild := await guild_repo.get(db, fighter.server_id, fighter.guild_id)):
            pledged[guild.id] += rules.economy.entry_fee
            banner = Sponsorship(guild.id, guild.name, guild.tithe, pays=guild.spare_gold >= pledged[guild.id])
            found.append(Sponsor(fighter.owner_id, banner))
    return found


async def require_unbarred(db: Reader, fighter: Fighter, now: int) -> None:
    seconds_left = await moderation_repo.barred_until(db, fighter.server_id, fighter.owner_id) - now
    if seconds_left > 0:
        hours = ceil(seconds_left / HOUR)
        span = "an hour" if hours == 1 else f"{hours} hours"
        if hours >= 48:
            span = f"{ceil(hours / 24)} days"
        raise Refusal(f"A host has barred the owner of {fighter.name} for up to {span} more. Sparring is still open.")
