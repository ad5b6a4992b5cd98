"""A chart of odds, with its description."""

from bot.core.drawing.palette import marker_for
from bot.rolls.odds.service import Answer
from cogs.core.cards import Picture


def chart_of(answer: Answer) -> Picture:
    forecasts = answer.study.all_stats
    curves = [
        f"{f'The {marker_for(place).name} curve' if forecasts[1:] else 'It'} lies mostly from {low} to {high}."
        for place, (low, high) in enumerate(forecast.usual for forecast in forecasts)
    ]
    return Picture(answer.chart, " ".join(["A chart of the chance of each total.", *curves]))
