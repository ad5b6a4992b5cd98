"""Boxes, lines and text on a blank ground. Only workers import this."""

import io
from itertools import pairwise
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from bot.core.drawing.palette import BACKGROUND

FONT_SIZE = 26
FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
_NEVER_A_LETTER = "\U0010ffff"


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width, height), BACKGROUND)
        self._pen = ImageDraw.Draw(self._image)
        self._font = ImageFont.truetype(FONT, FONT_SIZE)
        # Shaping gives a lone mark a dotted circle, which would pass for a glyph.
        self._unshaped = ImageFont.truetype(FONT, FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)

    def box(self, left: int, top: int, width: int, height: int, colour: str) -> None:
        self._pen.rounded_rectangle((left, top, left + width, top + height), radius=8, fill=colour)

    def line(self, points: list[tuple[int, int]], colour: str) -> None:
        """Of level and upright strokes. Pillow would shift a wide line by the way that it runs."""
        for (x, y), (next_x, next_y) in pairwise(points):
            self._pen.rectangle((min(x, next_x), min(y, next_y), max(x, next_x) + 1, max(y, next_y) + 1), colour)

    def text(self, x: int, y: int, words: str, colour: str, align: str = "l") -> None:
        """`y` is the middle of the line. `align` is l, m or r."""
        self._pen.text((x, y), words, colour, self._font, anchor=f"{align}m")

    def fit_text(self, words: str, width: int) -> str:
        """Without what the font lacks, and cut to the width. Empty if that would lose half of the letters."""
        missing = self._shape(_NEVER_A_LETTER)
        known = "".join(char for char in words if self._shape(char) != missing)
        lost = sum(map(str.isalpha, words)) - (kept := sum(map(str.isalpha, known)))
        words = "" if lost and lost >= kept else " ".join(known.split())
        while self._font.getlength(words) > width:
            words = words[:-2].rstrip() + "…"
        return words

    def png(self) -> bytes:
        png = io.BytesIO()
        self._image.save(png, "PNG")
        return png.getvalue()

    def _shape(self, char: str) -> bytes:
        return bytes(self._unshaped.getmask(char))
