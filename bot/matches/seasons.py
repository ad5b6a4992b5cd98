"""The seasons for which ratings are kept."""

from datetime import UTC, datetime


def season_at(moment: int) -> int:
    """Seasons are the quarters of the year, in UTC."""
    day = datetime.fromtimestamp(moment, UTC)
    return day.year * 4 + (day.month - 1) // 3


def season_start(season: int) -> int:
    year, quarter = divmod(season, 4)
    return int(datetime(year, 3 * quarter + 1, 1, tzinfo=UTC).timestamp())
