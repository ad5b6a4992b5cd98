"""Dice from the operating system's secure source.

Nothing is buffered between calls, so threads and forked workers can never share a draw.
"""

from os import urandom

_DRAW_BYTES = 8
_SPAN: int = 256**_DRAW_BYTES


def secure_die(sides: int) -> int:
    """A face from 1 to `sides`, each equally likely."""
    unbiased = _unbiased_span(sides)
    while (draw := int.from_bytes(urandom(_DRAW_BYTES))) >= unbiased:
        pass
    return draw % sides + 1


def secure_dice(count: int, sides: int) -> list[int]:
    """Many faces for the price of one system call."""
    unbiased = _unbiased_span(sides)
    faces: list[int] = []
    while len(faces) < count:
        draws = memoryview(urandom(_DRAW_BYTES * (count - len(faces)))).cast("Q")
        faces += [draw % sides + 1 for draw in draws if draw < unbiased]
    return faces


def _unbiased_span(sides: int) -> int:
    """Draws past the last whole multiple of `sides` would favour the low faces."""
    if not 1 <= sides <= _SPAN:
        raise ValueError(f"A die cannot have {sides} sides.")
    return _SPAN - _SPAN % sides
