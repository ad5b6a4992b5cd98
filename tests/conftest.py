import pytest
from hypothesis import settings

from bot.dice import fair
from bot.games.arena import ruleset
from tests.games.arena.ring import SOURCE
from tests.scripted_dice import Script

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture
def scripted_rules(monkeypatch):
    """New fights use the ruleset that scripted dice are worked out for."""
    monkeypatch.setattr(ruleset, "standard_source", lambda: SOURCE)


@pytest.fixture
def dice(monkeypatch, scripted_rules):
    """Call it with the faces that matches are to roll next."""
    script = Script()
    monkeypatch.setattr(fair, "face", lambda seed, n, sides: script(sides))
    yield lambda *faces: script.left.extend(faces)
    assert not script.left, "the script has dice left over"
