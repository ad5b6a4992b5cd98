"""The colours of every picture.

Charts hold no names, since no font has every script and emoji. The message's text is the legend, using these emoji.
"""

from typing import NamedTuple

# A picture cannot know the member's theme, so it has an opaque background.
BACKGROUND = "#1E1F22"
GRID = "#3F4147"
FOREGROUND = "#DBDEE1"


class Marker(NamedTuple):
    emoji: str
    name: str
    colour: str
    shape: str
    """A matplotlib marker. Neighbours differ in shape too, for those who cannot tell the colours apart."""


_MARKERS = (
    Marker("🟦", "blue", "#55ACEE", "s"),
    Marker("🟠", "orange", "#F4900C", "o"),
    Marker("🟩", "green", "#78B159", "s"),
    Marker("🟣", "purple", "#AA8ED6", "o"),
    Marker("🟨", "yellow", "#FDCB58", "s"),
    Marker("🔴", "red", "#DD2E44", "o"),
    Marker("⬜", "white", "#E6E7E8", "s"),
    Marker("🟤", "brown", "#C1694F", "o"),
)


def marker_for(seat: int) -> Marker:
    return _MARKERS[seat % len(_MARKERS)]
