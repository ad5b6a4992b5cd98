"""Dice from the operating system's secure source."""

from os import urandom

_BYTES = 8
_SPAN: int = 256**_BYTES


def secure_die(sides: int) -> int:
    """A face from 1 to `sides`, each equally likely.

    Nothing is buffered, so threads and forked workers can never share a draw.
    """
    if not 1 <= sides <= _SPAN:
        raise ValueError(f"A die cannot have {sides} sides.")
    # Draws past the last whole multiple of `sides` would favour the low faces.
    unbiased = _SPAN - _SPAN % sides
    while True:
        draw = int.from_bytes(urandom(_BYTES))
        if draw < unbiased:
            return draw % sides + 1
