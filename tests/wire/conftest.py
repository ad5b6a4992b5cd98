import pytest_asyncio

from tests.wire.faulty import FaultyStandin
from tests.wire.world import World


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    async with FaultyStandin() as discord:
        world = World(discord, tmp_path_factory.mktemp("world"))
        async with world.bot:
            yield world
        world.connection.close()
        world.expect()


@pytest_asyncio.fixture(loop_scope="module")
async def world(running):
    """One bot for a module's tests. After each, the ledger is audited and the stand-in must have found no fault."""
    yield running
    running.expect()
    assert not running.logged("Traceback")
    assert await running.check() == 0
