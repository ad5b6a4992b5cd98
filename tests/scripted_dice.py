from functools import partial
from random import Random


def seeded_die(seed):
    return partial(Random(seed).randint, 1)


class Script:
    """Dice that show the given faces. `(sides, face)` also checks which die is asked for."""

    def __init__(self, *faces):
        self.left = list(faces)

    def __call__(self, sides):
        assert self.left, f"a d{sides} was rolled after the script ran out"
        face = self.left.pop(0)
        if isinstance(face, tuple):
            expected, face = face
            assert sides == expected, f"a d{sides} was rolled where the script has a d{expected}"
        assert 1 <= face <= sides, f"a d{sides} cannot show {face}"
        return face
