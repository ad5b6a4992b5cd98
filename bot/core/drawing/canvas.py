"""Boxes, lines and text on a blank image. Only workers import this."""

import io
from itertools import pairwise
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from bot.core.drawing.palette import BACKGROUND

FONT_SIZE = 26
FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
_UNASSIGNED_CHARACTER = "\U0010ffff"


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width, height), BACKGROUND)
        self._draw = ImageDraw.Draw(self._image)
        self._font = ImageFont.truetype(FONT, FONT_SIZE)
        # Shaping gives a lone mark a dotted circle, which would pass for a glyph.
        self._unshaped = ImageFont.truetype(FONT, FONT_SIZE, layout_engine=ImageFont.Layout.BASIC)

    def box(self, left: int, top: int, width: int, height: int, colour: str) -> None:
        self._draw.rounded_rectangle((left, top, left + width, top + height), radius=8, fill=colour)

    def line(self, points: list[tuple[int, int]], colour: str) -> None:
        """Horizontal and vertical segments only, drawn as rectangles: Pillow offsets a wide line by its direction."""
        for (x, y), (next_x, next_y) in pairwise(points):
            self._draw.rectangle((min(x, next_x), min(y, next_y), max(x, next_x) + 1, max(y, next_y) + 1), colour)

    def text(self, x: int, y: int, text: str, colour: str, align: str = "l") -> None:
        """`y` is the middle of the line. `align` is l, m or r."""
        self._draw.text((x, y), text, colour, self._font, anchor=f"{align}m")

    def fit_text(self, text: str, width: int) -> str:
        """Drop the characters that the font lacks, and cut to the width. Empty if half of the letters are lacking."""
        missing = self._glyph(_UNASSIGNED_CHARACTER)
        known = "".join(char for char in text if self._glyph(char) != missing)
        kept = sum(map(str.isalpha, known))
        lost = sum(map(str.isalpha, text)) - kept
        text = "" if lost and lost >= kept else " ".join(known.split())
        while self._font.getlength(text) > width:
            text = text[:-2].rstrip() + "…"
        return text

    def png(self) -> bytes:
        png = io.BytesIO()
        self._image.save(png, "PNG")
        return png.getvalue()

    def _glyph(self, char: str) -> bytes:
        return bytes(self._unshaped.getmask(char))
