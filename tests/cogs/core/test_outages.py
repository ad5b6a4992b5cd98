"""Gateway events that come while the database is down."""

from logging import ERROR

import pytest

from bot.core import retry
from bot.core.errors import Unavailable
from bot.privacy import repo as privacy_repo
from tests.cogs.arena.duels.test_commands import begin
from tests.cogs.arena.fights import create

pytestmark = pytest.mark.usefixtures("scripted_rules")


@pytest.fixture
def dispatch_in_an_outage(server, monkeypatch, caplog):
    """The next five reads fail."""

    async def dispatch(*event):
        reader = server.env.bot.store.reader._reader
        read, failures = reader.all, [Unavailable("no server listens there")] * 5

        async def falter(*query):
            if failures:
                raise failures.pop()
            return await read(*query)

        monkeypatch.setattr(reader, "all", falter)
        monkeypatch.setattr(retry, "RETRY_SECONDS", 0)
        await server.dispatch(*event)
        assert not failures
        complaints = {record.getMessage().partition(":")[0] for record in caplog.records if record.levelno >= ERROR}
        assert complaints == {"The database is unavailable"}
        caplog.clear()

    return dispatch


@pytest.mark.parametrize("events", [("shard_disconnect", "shard_resumed"), ("guild_unavailable", "guild_available")])
async def test_a_turn_starts_afresh_once_all_is_back(server, ada, ben, dispatch_in_an_outage, events):
    subject = 0 if "shard" in events[0] else server.env.bot.get_guild(server.guild.id)
    await begin(ada, ben)
    await server.dispatch(events[0], subject)
    await server.wait(20)
    await dispatch_in_an_outage(events[1], subject)
    await server.wait(55)
    assert "**Round 1**" in server.board


async def test_a_deletion_that_was_cut_short_is_finished(server, ada, dispatch_in_an_outage):
    await create(ada, "Ash")
    async with server.env.bot.store.transaction(ada.id) as tx:
        await privacy_repo.begin_deletion(tx, ada.id)
    await dispatch_in_an_outage("ready")
    assert "Ash" not in (await ada.slash("fighter list")).text
