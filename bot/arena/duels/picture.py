"""The chart of a fight's hit points, round by round."""

from collections.abc import Sequence

from bot.core.drawing.palette import marker_for

MAX_MARKERS = 16


def hit_point_chart(by_seat: Sequence[Sequence[int]]) -> bytes:
    """Each seat's line runs from the start of the fight to the end of its last round."""
    from bot.core.drawing.chart import blank_chart, to_png

    figure, axes = blank_chart()
    rounds = len(by_seat[0]) - 1
    marked = list(range(rounds, -1, -(rounds // MAX_MARKERS + 1)))
    for seat, line in enumerate(by_seat):
        mark = marker_for(seat)
        # Each line is thinner than the one before, so that equal lines do not hide each other.
        weight = 1 - 0.5 * seat / len(by_seat)
        axes.plot(
            [max(hp, 0) for hp in line],
            color=mark.colour,
            linewidth=3.6 * weight**2,
            marker=mark.shape,
            markersize=8.5 * weight,
            markevery=marked,
            clip_on=False,
        )
    axes.set(xlabel="Round", ylabel="Hit points", xlim=(0, rounds), ylim=(0, 1.05 * max(map(max, by_seat))))
    axes.locator_params("x", integer=True, nbins=8, steps=[1, 2, 5, 10])
    axes.locator_params("y", integer=True, nbins=5, steps=[1, 2, 5, 10])
    return to_png(figure)
