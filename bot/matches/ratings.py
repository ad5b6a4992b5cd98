"""Elo ratings, and the seasons for which they are kept."""

from datetime import UTC, datetime

STARTING_RATING = 1000
K = 32
FULL_MEETINGS = 2


def rating_change(rating: int, other: int, score: float, earlier_meetings: int) -> int:
    """What one gains and the other loses. `score` is 1 for a win, 0.5 for a draw and 0 for a loss.

    A pair's third meeting of a season counts a quarter, the fourth a ninth, and so on. Those add up to less than one
    more fight, so a friend who keeps losing is worth under three wins in all.
    """
    expected = 1 / (1 + 10 ** ((other - rating) / 400))
    weight = 1 / max(earlier_meetings - FULL_MEETINGS + 2, 1) ** 2
    change: float = K * weight * (score - expected)
    return round(change)


def season_at(moment: int) -> int:
    """Seasons are the quarters of the year, in UTC."""
    day = datetime.fromtimestamp(moment, UTC)
    return day.year * 4 + (day.month - 1) // 3


def season_start(season: int) -> int:
    year, quarter = divmod(season, 4)
    return int(datetime(year, 3 * quarter + 1, 1, tzinfo=UTC).timestamp())
