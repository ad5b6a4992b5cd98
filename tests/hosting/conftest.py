import pytest

from bot.hosting.occasions import steward
from bot.hosting.occasions.tournaments import Tournaments
from tests.databases import open_unsynced
from tests.hosting.arena import Arena


@pytest.fixture
async def arena(database, randomness, standard_rules, scripted_rules, caplog):
    """Members 1 and 2 have a Warrior each."""
    store = await open_unsynced(database)
    arena = Arena(store, randomness, standard_rules)
    await arena.create(1)
    await arena.create(2)
    yield arena
    await store.close()
    # The steward survives its errors, so nothing else would show them.
    assert [record.exc_info for record in caplog.get_records("call") if record.name == steward.log.name] == []


@pytest.fixture
def top_dice(randomness):
    """Every die shows its highest face: initiative is tied, and a Warrior's sword deals 20 of the 35 hit points."""
    randomness.face = lambda seed, n, sides: sides


@pytest.fixture
def undrawn(monkeypatch):
    """Brackets get no picture, which would need a worker process."""

    async def as_it_is(self, view):
        return view

    monkeypatch.setattr(Tournaments, "pictured", as_it_is)
