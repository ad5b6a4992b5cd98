"""The colours of every picture.

A chart holds no names, since no font has every script and emoji. The message names each mark by its emoji.
"""

from typing import NamedTuple

# A picture cannot know the member's theme, so it brings its own ground.
GROUND = "#1E1F22"
GRID = "#3F4147"
INK = "#DBDEE1"


class Mark(NamedTuple):
    emoji: str
    name: str
    colour: str
    shape: str
    """A matplotlib marker. Neighbours differ in shape too, for those who cannot tell the colours apart."""


_MARKS = (
    Mark("🟦", "blue", "#55ACEE", "s"),
    Mark("🟠", "orange", "#F4900C", "o"),
    Mark("🟩", "green", "#78B159", "s"),
    Mark("🟣", "purple", "#AA8ED6", "o"),
    Mark("🟨", "yellow", "#FDCB58", "s"),
    Mark("🔴", "red", "#DD2E44", "o"),
    Mark("⬜", "white", "#E6E7E8", "s"),
    Mark("🟤", "brown", "#C1694F", "o"),
)


def mark_of(seat: int) -> Mark:
    return _MARKS[seat % len(_MARKS)]
