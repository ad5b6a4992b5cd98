"""A blank chart that can be read on a phone. Only workers import this."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.core.drawing.palette import BACKGROUND, FOREGROUND, GRID

# A phone shows a picture about 260 points wide, so text comes out a little smaller there than it is set here.
INCHES = (4.2, 2.6)
DPI = 200
FONT_SIZE = 14


def blank_chart() -> tuple[Figure, Axes]:
    figure = Figure(INCHES, DPI, facecolor=BACKGROUND, layout="constrained")
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.08)
    axes = figure.add_subplot(facecolor=BACKGROUND)
    axes.spines[:].set_visible(False)
    axes.tick_params(colors=FOREGROUND, labelsize=FONT_SIZE, length=0, pad=7)
    axes.grid(axis="y", color=GRID)
    axes.set_axisbelow(True)
    for label in (axes.xaxis.label, axes.yaxis.label):
        label.set(color=FOREGROUND, fontsize=FONT_SIZE)
    return figure, axes


def to_png(figure: Figure) -> bytes:
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()
