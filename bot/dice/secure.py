"""Dice from the operating system's secure source.

Nothing is buffered between calls, so threads and forked workers can never share a draw.
"""

from os import urandom

_DRAW_BYTES = 8
_SPAN: int = 256**_DRAW_BYTES


def secure_die(sides: int) -> int:
    """A face from 1 to `sides`, each equally likely."""
    return secure_dice(1, sides)[0]


def secure_dice(count: int, sides: int) -> list[int]:
    """Many faces for the price of one system call."""
    if not 1 <= sides <= _SPAN:
        raise ValueError(f"A die cannot have {sides} sides.")
    # Draws past the last whole multiple of `sides` would favour the low faces.
    unbiased = _SPAN - _SPAN % sides
    faces: list[int] = []
    while len(faces) < count:
        draws = memoryview(urandom(_DRAW_BYTES * (count - len(faces)))).cast("Q")
        faces += [draw % sides + 1 for draw in draws if draw < unbiased]
    return faces
