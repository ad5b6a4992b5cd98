"""Rolls with dice whose faces are given in advance."""

import pytest

from bot.dice import DiceError, roll


class Script:
    """A source of dice that fails if it is asked for too many, or for a die that lacks the next face."""

    def __init__(self, faces):
        self.faces = [int(face) for face in faces.split()]

    def __call__(self, sides):
        assert self.faces, "more dice were drawn than were scripted"
        assert 1 <= self.faces[0] <= sides
        return self.faces.pop(0)


def rolled(text, faces="", **options):
    script = Script(faces)
    results = roll(text, script, **options)
    assert not script.faces, "some scripted dice were not drawn"
    return results


def refused(text, faces="", **options):
    """The error for `text`, which must come after exactly the scripted dice: by default, before any."""
    script = Script(faces)
    with pytest.raises(DiceError) as caught:
        roll(text, script, **options)
    assert not script.faces
    return caught.value
