"""What a ranked duel does to the season's ratings and to the title."""

from bot.arena.duels import repo as duel_repo
from bot.arena.fighters.repo import Fighter
from bot.arena.rules.payout import Outcome, Result, is_early_forfeit
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Fight
from bot.arena.standings import repo
from bot.arena.standings.repo import Rating, Reign
from bot.db.ids import new_id
from bot.db.protocols import Reader, Transaction
from bot.matches.ratings import STARTING_RATING, rating_change
from bot.matches.seasons import season_at, season_start

DAY = 86_400
_SCORES = {Result.WIN: 1, Result.DRAW: 0.5, Result.LOSS: 0}


async def rating_of(db: Reader, server_id: int, member: int, now: int) -> Rating:
    season = season_at(now)
    return await repo.rating(db, server_id, season, member) or Rating(season, member, 0, STARTING_RATING)


async def rate(tx: Transaction, server_id: int, fight: Fight, decided: list[Outcome], now: int) -> None:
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


async def crown(tx: Transaction, server_id: int, rules: Ruleset, fighter_id: int, now: int) -> None:
    await repo.save_reign(tx, server_id, Reign(new_id(), fighter_id, now, now + rules.limits.title_days * DAY))


async def vacate_title(tx: Transaction, fighter: Fighter, now: int) -> None:
    reign = await title_holder(tx, fighter.server_id, now)
    if reign and reign.fighter_id == fighter.id:
        await repo.save_reign(tx, fighter.server_id, reign._replace(ends_at=now))


async def contest_title(
    tx: Transaction, server_id: int, rules: Ruleset, fight: Fight, decided: list[Outcome], now: int
) -> None:
    """Every ranked duel of the holder is for the title, even if the time to defend it runs out in mid-fight."""
    reign = await repo.last_reign(tx, server_id) if any(one.entrant.titled for one in fight.combatants) else None
    holder = next((one for one in fight.combatants if reign and one.entrant.fighter_id == reign.fighter_id), None)
    if not (reign and holder):
        return
    rival, result = fight.combatants[1 - holder.seat], decided[holder.seat].result
    assert rival.entrant.fighter_id
    if result is Result.LOSS:
        await repo.save_reign(tx, server_id, reign._replace(ends_at=now))
        # Winning it straight back gains no time, or two friends could pass it to and fro for ever.
        won_back = not reign.defences and rival.player == reign.last_rival_id
        ends_at = max(reign.ends_at, now) if won_back else now + rules.limits.title_days * DAY
        taken = Reign(new_id(), rival.entrant.fighter_id, now, ends_at, last_rival_id=holder.player)
        await repo.save_reign(tx, server_id, taken)
    # One obliging friend cannot keep a reign alive.
    elif result is Result.WIN and rival.player != reign.last_rival_id and not is_early_forfeit(fight, rules):
        ends_at = now + rules.limits.title_days * DAY
        defended = reign._replace(ends_at=ends_at, defences=reign.defences + 1, last_rival_id=rival.player)
        await repo.save_reign(tx, server_id, defended)
