import pytest

from bot.store.database import Store
from tests.hosting.arena import Arena


@pytest.fixture
def database(tmp_path):
    return tmp_path / "bot.db"


@pytest.fixture
async def arena(database, scripted_rules):
    """Members 1 and 2 have a Warrior each."""
    store = await Store.open(database)
    arena = Arena(store)
    await arena.create(1)
    await arena.create(2)
    yield arena
    await store.close()
