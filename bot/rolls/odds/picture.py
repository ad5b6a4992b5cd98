"""The chance of each total, for one roll or several."""

from bot.core.drawing.palette import FOREGROUND, marker_for
from bot.dice.odds_report import Histogram

MAX_BARS = 45
DULL = "#6D6F78"
_DASHES = ("solid", (0, (3, 1)), (0, (1, 1)))


def odds_chart(histogram: Histogram, marked: range) -> bytes:
    """The totals in `marked` stand out from a single roll's others. Among several, a line shows where they begin."""
    from bot.core.drawing.chart import blank_chart, to_png

    figure, axes = blank_chart()
    start, width, shares = histogram
    lows = range(start, start + width * len(shares[0]), width)
    # Far from zero, a float could not tell neighbouring totals apart.
    origin = start if abs(start) > 10**5 * width else 0
    edges = [low - origin - 0.5 for low in (*lows, lows[-1] + width)]
    if len(shares) == 1:
        colours = [marker_for(0).colour if not marked or low in marked else DULL for low in lows]
        fill = 0.82 if len(lows) <= MAX_BARS else 1
        middles = [edge + width / 2 for edge in edges[:-1]]
        axes.bar(middles, [100 * share for share in shares[0]], width * fill, color=colours, antialiased=fill < 1)
    else:
        for place, row in enumerate(shares):
            heights, colour = [100 * share for share in row], marker_for(place).colour
            axes.stairs(heights, edges, fill=True, color=colour, alpha=0.5 / len(shares))
            axes.stairs(heights, edges, color=colour, linewidth=2.2, linestyle=_DASHES[place % len(_DASHES)])
        if marked and marked.start in lows:
            axes.axvline(marked.start - origin - 0.5, color=FOREGROUND, linewidth=1.5)
    room = max(3 - len(lows), 0.3) * width / 2
    axes.set(xlim=(edges[0] - room, edges[-1] + room), ylabel="Chance" if width == 1 else f"Chance per {_short(width)}")
    axes.set(xlabel=f"Total, above {origin}" if origin else "Total")
    axes.yaxis.set_major_formatter(lambda share, _: f"{share:g}%")
    axes.xaxis.set_major_formatter(lambda total, _: _short(total))
    digits = max(len(_short(edge)) for edge in (edges[0] + 0.5, edges[-1] + 0.5))
    axes.locator_params("x", integer=True, nbins=min(10, 20 // (digits + 1)), steps=[1, 2, 5, 10], min_n_ticks=1)
    axes.locator_params("y", nbins=4, steps=[1, 2, 5, 10])
    return to_png(figure)


def _short(total: float) -> str:
    return f"{total:g}".replace("e+0", "e").replace("e+", "e").replace("-", "−")
