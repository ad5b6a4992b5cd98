"""Dice that are fixed by a seed before the first one is rolled, so that anyone can check them afterwards."""

import hashlib
import hmac
import itertools
from collections.abc import Callable
from typing import NamedTuple

SEED_BYTES = 32
_SPAN = 1 << 64

Face = Callable[[bytes, int, int], int]
"""The type of `face`."""


class Draw(NamedTuple):
    n: int
    sides: int
    face: int


def seal(seed: bytes) -> str:
    """The hash that is shown at the start. It commits the bot to the seed without revealing it."""
    return hashlib.sha256(seed).hexdigest()


def face(seed: bytes, n: int, sides: int) -> int:
    """The face of die number `n`, counted from 0."""
    # The values past the last whole multiple of `sides` would favour the low faces.
    fair_limit = _SPAN - _SPAN % sides
    values = (_number(seed, f"{n}:{attempt}") for attempt in itertools.count())
    return next(value for value in values if value < fair_limit) % sides + 1


def derive_seed(seed: bytes, label: str) -> int:
    """A seed for other randomness, such as a computer player's, that says nothing about the dice."""
    return _number(seed, f"side:{label}")


def _number(seed: bytes, message: str) -> int:
    return int.from_bytes(hmac.digest(seed, message.encode(), "sha256")[:8], "big")


class FairDice:
    """Rolls a seed's dice from number `start` on, and records each draw."""

    def __init__(self, seed: bytes, start: int, face: Face = face) -> None:
        self._seed = seed
        self._start = start
        self._face = face
        self.draws: list[Draw] = []

    def __call__(self, sides: int) -> int:
        n = self._start + len(self.draws)
        self.draws.append(Draw(n, sides, self._face(self._seed, n, sides)))
        return self.draws[-1].face
