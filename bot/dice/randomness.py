"""Dice from the operating system's secure source.

Nothing is buffered between calls, so threads and forked workers can never share a draw.
"""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import urandom

from bot.dice import fair

_DRAW_BYTES = 8
_SPAN: int = 256**_DRAW_BYTES


def secure_die(sides: int) -> int:
    """A face from 1 to `sides`, each equally likely."""
    unbiased = _unbiased_span(sides)
    while (draw := int.from_bytes(urandom(_DRAW_BYTES))) >= unbiased:
        pass
    return draw % sides + 1


def secure_dice(count: int, sides: int) -> list[int]:
    """Many faces from one system call."""
    unbiased = _unbiased_span(sides)
    faces: list[int] = []
    while len(faces) < count:
        draws = memoryview(urandom(_DRAW_BYTES * (count - len(faces)))).cast("Q")
        faces += [draw % sides + 1 for draw in draws if draw < unbiased]
    return faces


@dataclass
class Randomness:
    """Every source of randomness. The services are handed one, so that a test can replace any part of it."""

    die: Callable[[int], int] = secure_die
    """Every die outside a match."""
    token_bytes: Callable[[int], bytes] = secrets.token_bytes
    """Seeds and salts."""
    face: fair.Face = fair.face
    """The die that a match's seed gives."""
    choice: Callable[[Sequence[str]], str] = secrets.choice


def _unbiased_span(sides: int) -> int:
    """Draws past the last whole multiple of `sides` would favour the low faces."""
    if not 1 <= sides <= _SPAN:
        raise ValueError(f"A die cannot have {sides} sides.")
    return _SPAN - _SPAN % sides
