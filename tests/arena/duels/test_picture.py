import io

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.arena.duels.picture import hit_point_chart
from bot.core.drawing.palette import marker_for


def heights(png, seat):
    """How far up the picture a seat's line starts and ends, in pixels."""
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))[::-1]
    ys, xs = np.nonzero((pixels == ImageColor.getrgb(marker_for(seat).colour)).all(axis=2))
    return ys[xs < xs.min() + 3].mean(), ys[xs > xs.max() - 3].mean()


def test_each_seat_has_its_colour_and_the_lines_are_to_scale_and_stop_at_zero():
    png = hit_point_chart([[40, 25, 30], [20, 20, -15]])
    (at_40, at_30), (at_20, at_0) = heights(png, 0), heights(png, 1)
    assert at_40 - at_0 > 200
    assert (at_30 - at_0) / (at_40 - at_0) == pytest.approx(0.75, abs=0.02)
    assert (at_20 - at_0) / (at_40 - at_0) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("rounds", [1, 100])
def test_fighters_with_equal_hit_points_both_show(rounds):
    png = hit_point_chart([[35] * (rounds + 1)] * 2)
    assert heights(png, 0) == pytest.approx(heights(png, 1), abs=3)
