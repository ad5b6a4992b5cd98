"""The heat map of win rates, class against class."""

from collections.abc import Sequence

COLOUR_RANGE = 0.25


def font_supports(text: str) -> bool:
    """Whether the charts' font has all its characters."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    font = get_font(findfont(FontProperties()))
    return all(font.get_char_index(ord(char)) for char in text)


def heat_map(title: str, names: Sequence[str], shares: Sequence[Sequence[float]]) -> bytes:
    """Each share is how often its row beats its column."""
    from matplotlib.figure import Figure

    from bot.core.drawing.chart import to_png

    side = 2 + 0.5 * len(names)
    figure = Figure((side, side), 110, layout="constrained")
    axes = figure.add_subplot()
    axes.imshow(shares, cmap="RdBu_r", vmin=0.5 - COLOUR_RANGE, vmax=0.5 + COLOUR_RANGE)
    places = range(len(names))
    axes.set_xticks(places, names, rotation=45, ha="right", rotation_mode="anchor", parse_math=False)
    axes.set_yticks(places, names, parse_math=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_title(title, parse_math=False)
    for row in places:
        for column, share in enumerate(shares[row]):
            ink = "white" if abs(share - 0.5) > COLOUR_RANGE * 0.6 else "black"
            axes.text(column, row, "" if row == column else f"{share * 100:.0f}", ha="center", va="center", color=ink)
    return to_png(figure)
