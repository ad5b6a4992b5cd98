"""Season ratings, and how the title changes hands."""

from typing import NamedTuple

from bot.arena.rules.payout import Result, is_early_forfeit, outcomes
from bot.arena.rules.ruleset import Ruleset
from bot.arena.rules.state import Fight

DAY = 86_400


class Rating(NamedTuple):
    """A member's Elo rating in one season."""

    season: int
    member_id: int
    fighter_id: int
    rating: int
    fights: int = 0
    rivals: int = 0
    """How many different members they have fought."""
    name: str = ""
    """The fighter's name."""


class Reign(NamedTuple):
    """One fighter's time as holder of the title."""

    id: int
    fighter_id: int
    began_at: int
    ends_at: int
    defences: int = 0
    last_rival_id: int | None = None
    name: str = ""
    """The fighter's name."""


def title_expiry(rules: Ruleset, now: int) -> int:
    return now + rules.limits.title_days * DAY


def reigns_after(rules: Ruleset, reign: Reign, fight: Fight, next_id: int, now: int) -> list[Reign]:
    """The reigns that a finished ranked duel changes or begins. A new one gets `next_id`."""
    holder = next((one for one in fight.combatants if one.entrant.fighter_id == reign.fighter_id), None)
    if holder is None:
        return []
    rival, result = fight.combatants[1 - holder.seat], outcomes(fight, rules)[holder.seat].result
    assert rival.entrant.fighter_id
    same_rival = rival.player == reign.last_rival_id
    if result is Result.LOSS:
        # Winning it straight back adds no time, or two friends could keep the title by passing it back and forth.
        ends_at = max(reign.ends_at, now) if same_rival and not reign.defences else title_expiry(rules, now)
        taken = Reign(next_id, rival.entrant.fighter_id, now, ends_at, last_rival_id=holder.player)
        return [reign._replace(ends_at=now), taken]
    # A defence needs a new rival, or one friend could keep a reign alive by losing.
    if result is Result.WIN and not same_rival and not is_early_forfeit(fight, rules):
        ends_at = title_expiry(rules, now)
        return [reign._replace(ends_at=ends_at, defences=reign.defences + 1, last_rival_id=rival.player)]
    return []
