"""Checkers, dice and the cube. Only workers import this."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from bot.core.drawing.canvas import FONT
from bot.core.drawing.palette import BACKGROUND

# Pillow draws jagged edges, so all is drawn this much larger and then shrunk.
SCALE = 2
# By side. They differ in lightness too, for those who cannot tell red from green.
BODIES = ("#F7F3E8", "#E0303F")
RIMS = ("#4A4538", "#2B0508")
LABELS = ("#1E1F22", "#FFFFFF")
PLAYED_DICE = ("#8B968C", "#7A3535")
GOLD = "#FDCB58"

_PIP_OFFSETS = [(-1, 1), (1, -1), (-1, -1), (1, 1), (-1, 0), (1, 0)]


class BoardCanvas:
    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGB", (width * SCALE, height * SCALE), BACKGROUND)
        self._draw = ImageDraw.Draw(self._image)

    def box(self, edges: tuple[int, int, int, int], colour: str, radius: int = 0) -> None:
        self._draw.rounded_rectangle([edge * SCALE for edge in edges], radius * SCALE, colour)

    def triangle(self, corners: list[tuple[int, int]], colour: str) -> None:
        self._draw.polygon([(x * SCALE, y * SCALE) for x, y in corners], colour)

    def text(self, x: int, y: int, text: str, colour: str, size: int, align: str = "m") -> None:
        self._draw.text((x * SCALE, y * SCALE), text, colour, _font(size), anchor=f"{align}m")

    def checker(self, x: int, y: int, radius: int, side: int, label: str = "", *, is_marked: bool = False) -> None:
        self._disc(x, y, radius, BODIES[side], RIMS[side], 2)
        if label:
            self.text(x, y, label, LABELS[side], 32)
        elif is_marked:
            self._disc(x, y, 9, LABELS[side])

    def vacated(self, x: int, y: int, radius: int) -> None:
        """Where a checker was."""
        self._disc(x, y, radius - 4, None, GOLD, 3)

    def borne_off(self, x: int, y: int, side: int) -> None:
        self.box((x - 5, y - 22, x + 5, y + 22), BODIES[side], 3)

    def die(self, x: int, y: int, face: int, side: int, *, is_played: bool) -> None:
        self.box((x - 34, y - 34, x + 34, y + 34), (PLAYED_DICE if is_played else BODIES)[side], 12)
        pips = [*_PIP_OFFSETS[: face - 1], (0, 0)] if face % 2 else _PIP_OFFSETS[:face]
        for across, down in pips:
            self._disc(x + 18 * across, y + 18 * down, 7, LABELS[side])

    def cube(self, x: int, y: int, value: int, half: int) -> None:
        self.box((x - half, y - half, x + half, y + half), GOLD, 8)
        self.text(x, y, str(value), BACKGROUND, half * 5 // 4)

    def png(self) -> bytes:
        png = io.BytesIO()
        self._image.reduce(SCALE).save(png, "PNG", compress_level=3)
        return png.getvalue()

    def _disc(self, x: int, y: int, radius: int, fill: str | None, rim: str | None = None, width: int = 0) -> None:
        self._draw.circle((x * SCALE, y * SCALE), radius * SCALE, fill, rim, width * SCALE)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT.with_name("DejaVuSans-Bold.ttf"), size * SCALE)
